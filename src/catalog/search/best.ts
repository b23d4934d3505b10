/** The positions of the `count` highest scores above zero, the highest first. Of equal ones, the earlier wins. */
export function best(scores: Float32Array, count: number): number[] {
  const top: number[] = [];
  const scoreAt = (rank: number) => scores[top[rank] ?? -1] ?? 0;
  let floor = 0;
  for (let at = 0; at < scores.length; at++) {
    const score = scores[at] ?? 0;
    if (score <= floor) continue;
    let rank = top.length;
    while (rank > 0 && scoreAt(rank - 1) < score) rank--;
    top.splice(rank, 0, at);
    if (top.length > count) top.pop();
    if (top.length === count) floor = scoreAt(count - 1);
  }
  return top;
}
