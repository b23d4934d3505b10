/** Open-Meteo and ViaCEP on loopback, as strict as their published contracts. The places and figures are made up. */
import { sendJson, startLoopback } from './loopback.js';

const place = (name, admin1, country, country_code, latitude, longitude) => ({
  name,
  admin1,
  country,
  country_code,
  // The service leaves out zeros.
  ...(latitude !== 0 && { latitude }),
  longitude,
});
const PLACES = [
  place('Córdoba', 'Córdoba', 'Argentina', 'AR', -31.4, -64.2),
  place('Córdoba', 'Andalusia', 'Spain', 'ES', 37.9, -4.8),
  place('Córdoba', 'Veracruz', 'Mexico', 'MX', 18.9, -96.9),
  place('Rosario', 'Santa Fe', 'Argentina', 'AR', -32.95, -60.64),
  place('Paris', 'Île-de-France', 'France', 'FR', 48.9, 2.3),
  place('Paris', 'Texas', 'United States', 'US', 33.7, -95.6),
  place('São Paulo', 'São Paulo', 'Brazil', 'BR', -23.5, -46.6),
  place('Berlin', 'Berlin', 'Germany', 'DE', 52.5, 13.4),
  place('Mitad del Mundo', 'Pichincha', 'Ecuador', 'EC', 0, -78.5),
];
const QUALIFIERS = { tx: 'Texas' };

const ADDRESSES = {
  '01001000': { logradouro: 'Praça da Sé', complemento: 'lado ímpar', bairro: 'Sé', localidade: 'São Paulo', uf: 'SP' },
  78175000: { logradouro: '', complemento: '', bairro: '', localidade: 'Poconé', uf: 'MT' },
  99999998: { erro: true },
};

const CURRENT = {
  temperature_2m: 25,
  apparent_temperature: 27,
  relative_humidity_2m: 60,
  weather_code: 2,
  wind_speed_10m: 12,
};
const DAILY = { weather_code: 61, temperature_2m_max: 30, temperature_2m_min: 0, precipitation_probability_max: 80 };

const plain = (text) => text.normalize('NFD').replace(/\p{M}/gu, '').trim().toLowerCase();
const refusal = (reason) => [400, { error: true, reason }];

function geocode({ name, count = '10', countryCode, language = 'en' }) {
  if (!name || !(count >= 1 && count <= 100) || !/^[a-z]+$/.test(language)) return refusal('Bad parameter.');
  const [town, qualifier] = name.split(',').map(plain);
  const results = PLACES.filter((found) => plain(found.name).startsWith(town))
    .filter((found) => !qualifier || found.admin1 === QUALIFIERS[qualifier])
    // Counted before the country is filtered, which is the less kind of the two documented orders.
    .slice(0, Number(count))
    .filter((found) => !countryCode || found.country_code === countryCode);
  return [200, { ...(results.length > 0 && { results }), generationtime_ms: 0.4 }];
}

function forecast({ latitude, longitude, current = '', daily = '', timezone, forecast_days, temperature_unit }) {
  const [now, days] = [current.split(','), daily.split(',')];
  if (!(Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180)) return refusal('Bad coordinates.');
  if (!now.every((name) => name in CURRENT) || !days.every((name) => name in DAILY)) return refusal('Bad variable.');
  if (!timezone) return refusal('Daily values need a time zone.');
  const isFahrenheit = temperature_unit === 'fahrenheit';
  const inUnit = (name, value) => (isFahrenheit && name.includes('temperature') ? value * 1.8 + 32 : value);
  const time = Array.from({ length: forecast_days ?? 7 }, (_, day) => `2027-03-${10 + day}`);
  const body = {
    utc_offset_seconds: -10800,
    current_units: { temperature_2m: isFahrenheit ? '°F' : '°C', wind_speed_10m: 'km/h' },
    current: {
      time: '2027-03-10T14:15',
      ...Object.fromEntries(now.map((name) => [name, inUnit(name, CURRENT[name])])),
    },
    daily: { time, ...Object.fromEntries(days.map((name) => [name, time.map(() => inUnit(name, DAILY[name]))])) },
  };
  return [200, body];
}

/** `intercept(url, response, count)` may answer a request itself, and returns true if it has. */
export async function startWebServices(intercept) {
  const requests = [];
  const { url: origin, close } = await startLoopback((request, response) => {
    const url = new URL(request.url, 'http://localhost');
    requests.push(url);
    if (intercept?.(url, response, requests.length)) return;
    const query = Object.fromEntries(url.searchParams);
    if (url.pathname === '/v1/search') return sendJson(response, ...geocode(query));
    if (url.pathname === '/v1/forecast') return sendJson(response, ...forecast(query));
    const [, cep] = /^\/ws\/(\d{8})\/json\/$/.exec(url.pathname) ?? [];
    if (cep) return sendJson(response, 200, ADDRESSES[cep] ?? { erro: 'true' });
    response.writeHead(400, { 'content-type': 'text/html' }).end('<h1>Http 400</h1>');
  });
  return {
    requests,
    close,
    origins: { weather: origin, geocoding: origin, viacep: origin },
    env: { VUELTA_WEATHER_URL: origin, VUELTA_GEOCODING_URL: origin, VUELTA_VIACEP_URL: origin },
  };
}
