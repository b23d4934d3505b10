export type Input = { type: 'keys' | 'paste'; text: string };

const START = '\x1b[200~';
const END = '\x1b[201~';

/** Separates typed keys from bracketed pastes, wherever the terminal cuts its chunks. */
export class PasteSplitter {
  #unread = '';
  #pasted: string | undefined;

  push(chunk: string): Input[] {
    const inputs: Input[] = [];
    this.#unread += chunk;
    for (;;) {
      const marker = this.#pasted === undefined ? START : END;
      const at = this.#unread.indexOf(marker);
      const end = at >= 0 ? at : this.#unread.length - unfinishedMarker(this.#unread, marker);
      const text = this.#unread.slice(0, end);
      this.#unread = this.#unread.slice(at >= 0 ? at + marker.length : end);

      if (this.#pasted !== undefined) this.#pasted += text;
      else if (text) inputs.push({ type: 'keys', text });
      if (at < 0) return inputs;

      if (this.#pasted !== undefined) inputs.push({ type: 'paste', text: this.#pasted });
      this.#pasted = this.#pasted === undefined ? '' : undefined;
    }
  }

  /** Gives up on a marker whose rest never came: a lone escape is the Escape key. */
  flush(): Input[] {
    if (this.#pasted !== undefined || this.#unread === '') return [];
    const text = this.#unread;
    this.#unread = '';
    return [{ type: 'keys', text }];
  }
}

function unfinishedMarker(text: string, marker: string): number {
  for (let length = marker.length - 1; length > 0; length--) if (text.endsWith(marker.slice(0, length))) return length;
  return 0;
}
