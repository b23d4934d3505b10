/** What the emulators' checks of a request are written with. */
class Refusal extends Error {}

export function demand(condition, message) {
  if (!condition) throw new Refusal(message);
}

export function onlyKnownFields(object, known, where) {
  for (const key of Object.keys(object)) demand(known.split(' ').includes(key), `Unknown name "${key}" at '${where}'`);
}

export function wellFormed(value) {
  JSON.stringify(value, (_key, inner) => {
    demand(typeof inner !== 'string' || inner.isWellFormed(), 'Invalid JSON payload: half of a surrogate pair');
    return inner;
  });
}

/** Turns a function that makes demands into one that returns the first unmet one, or nothing. */
export const firstProblem =
  (check) =>
  (...inputs) => {
    try {
      return void check(...inputs);
    } catch (error) {
      if (error instanceof Refusal) return error.message;
      throw error;
    }
  };
