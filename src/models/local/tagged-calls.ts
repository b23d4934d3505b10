const TAG = '<tool_call>';

/** Parts a reply's prose from the calls that end it, wherever the chunks fall. */
export class TaggedCalls {
  #held = '';

  /** Returns the prose that can be shown now. */
  push(chunk: string): string {
    const all = this.#held + chunk;
    const tail = all.lastIndexOf('<');
    const end = all.includes(TAG) ? all.indexOf(TAG) : TAG.startsWith(all.slice(tail)) ? tail : all.length;
    this.#held = all.slice(end);
    return all.slice(0, end);
  }

  /** The last of the prose, and all from the first tag on. */
  finish(): { prose: string; tagged: string } {
    return this.#held.startsWith(TAG) ? { prose: '', tagged: this.#held } : { prose: this.#held, tagged: '' };
  }
}
