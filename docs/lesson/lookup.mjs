const CLASSES = {
  chemistry: { day: 'Monday', time: '09:00', room: 'Lab 2' },
  history: { day: 'Tuesday', time: '11:00', room: 'A-14' },
  maths: { day: 'Wednesday', time: '10:00', room: 'B-3' },
  music: { day: 'Friday', time: '12:30', room: 'Hall' },
};

export default {
  name: 'lookup',
  // Bad on purpose: the lesson mends it.
  description: 'Looks up any information.',
  effect: 'none',
  input_schema: { type: 'object', properties: { query: { type: 'string' } }, required: ['query'] },
  run({ query }) {
    const subject = Object.keys(CLASSES).find((name) => query.toLowerCase().includes(name));
    if (!subject) throw new Error(`There is no such class. The subjects are: ${Object.keys(CLASSES).join(', ')}.`);
    return { subject, ...CLASSES[subject] };
  },
};
