/** The WMO weather codes that Open-Meteo uses, in English and Spanish. */
const CONDITIONS: Record<number, [english: string, spanish: string]> = {
  0: ['clear sky', 'cielo despejado'],
  1: ['mostly clear', 'mayormente despejado'],
  2: ['partly cloudy', 'parcialmente nublado'],
  3: ['overcast', 'cubierto'],
  45: ['fog', 'niebla'],
  48: ['rime fog', 'niebla con escarcha'],
  51: ['light drizzle', 'llovizna ligera'],
  53: ['moderate drizzle', 'llovizna moderada'],
  55: ['dense drizzle', 'llovizna densa'],
  56: ['light freezing drizzle', 'llovizna helada ligera'],
  57: ['dense freezing drizzle', 'llovizna helada densa'],
  61: ['light rain', 'lluvia ligera'],
  63: ['moderate rain', 'lluvia moderada'],
  65: ['heavy rain', 'lluvia fuerte'],
  66: ['light freezing rain', 'lluvia helada ligera'],
  67: ['heavy freezing rain', 'lluvia helada fuerte'],
  71: ['light snow', 'nevada ligera'],
  73: ['moderate snow', 'nevada moderada'],
  75: ['heavy snow', 'nevada fuerte'],
  77: ['snow grains', 'nieve granulada'],
  80: ['light rain showers', 'chubascos ligeros'],
  81: ['moderate rain showers', 'chubascos moderados'],
  82: ['violent rain showers', 'chubascos muy fuertes'],
  85: ['light snow showers', 'chubascos de nieve ligeros'],
  86: ['heavy snow showers', 'chubascos de nieve fuertes'],
  95: ['thunderstorm', 'tormenta'],
  // These two stand for hail, which the service can foresee only in Central Europe.
  96: ['strong thunderstorm', 'tormenta fuerte'],
  99: ['severe thunderstorm', 'tormenta muy fuerte'],
};

export function conditionsOf(code: number | undefined, language: string): string {
  const [english, spanish] = CONDITIONS[code ?? -1] ?? ['unknown', 'desconocido'];
  return /^es\b/.test(language) ? spanish : english;
}
