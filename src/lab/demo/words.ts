/** What the demo's user and its scripted model say. Every value in an answer is passed in from a tool's result. */

const ENGLISH = {
  reminderPrompt: 'Set a reminder to go to the doctor. The appointment is in 100 days',
  reminder: 'Go to the doctor',
  askDate: "I don't know today's date, so I'll ask for it.",
  addDays: (today: string) => `Today is ${today}. I'll add 100 days.`,
  store: (day: string) => `That gives ${day}. Now I'll store the reminder.`,
  stored: (content: string, day: string, time: string) =>
    `Done: "${content}" is set for **${day}**${time && ` at ${time}`}.`,

  servicePrompt: 'Where and how do I renew my driving licence?',
  search: "I'll look it up in the catalogue, which is in Spanish.",
  fetchDetails: (id: string) =>
    `It is service ${id}. These three calls don't depend on each other, so I make them together.`,
  headings: { requirements: 'Requirements', steps: 'Steps', cost: 'Cost', offices: 'In person', links: 'Online' },

  retry: (tools: string) => `${tools} failed. I'll try once more.`,
  giveUp: (tool: string, error: string) => `I couldn't finish, because ${tool} failed twice: ${error}`,
  lacks: (tool: string, field: string) =>
    `I can't go on: the result of ${tool} has no usable "${field}", and I won't invent one.`,
};

const SPANISH: DemoWords = {
  reminderPrompt: 'Pon un recordatorio para ir al médico. La cita es en 100 días',
  reminder: 'Ir al médico',
  askDate: 'No sé qué día es hoy, así que lo pregunto.',
  addDays: (today) => `Hoy es ${today}. Le sumo 100 días.`,
  store: (day) => `Eso da ${day}. Ahora guardo el recordatorio.`,
  stored: (content, day, time) => `Listo: «${content}» queda para el **${day}**${time && ` a las ${time}`}.`,

  servicePrompt: '¿Dónde y cómo renuevo la licencia de conducir?',
  search: 'Lo busco en el catálogo.',
  fetchDetails: (id) => `Es el servicio ${id}. Estas tres llamadas no dependen entre sí, así que las hago a la vez.`,
  headings: { requirements: 'Requisitos', steps: 'Pasos', cost: 'Precio', offices: 'En persona', links: 'En línea' },

  retry: (tools) => `Falló ${tools}. Lo intento una vez más.`,
  giveUp: (tool, error) => `No pude terminar, porque ${tool} falló dos veces: ${error}`,
  lacks: (tool, field) =>
    `No puedo seguir: el resultado de ${tool} no trae un "${field}" válido, y no voy a inventarlo.`,
};

export type DemoWords = typeof ENGLISH;

export const demoWords = (language: string): DemoWords => (/^es\b/i.test(language) ? SPANISH : ENGLISH);
