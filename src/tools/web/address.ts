import type { InputOf } from '../built-in.ts';
import { asText, getJson, unexpectedReply, type WebContext } from './get-json.ts';

const ORIGIN = 'https://viacep.com.br';

export async function getAddress({ cep }: InputOf<'get_address'>, context: WebContext) {
  const digits = cep.normalize('NFKC').replace(/^\s*cep:?|[\s.\p{Pd}\p{Cf}]/giu, '');
  if (!/^\d{8}$/.test(digits)) {
    const hint = /^\d{7}$/.test(digits) ? ' If it starts with 0, pass it as a string with that 0.' : '';
    throw new Error(`"${cep}" is not a CEP, which has eight digits, such as 01001-000.${hint}`);
  }
  const written = `${digits.slice(0, 5)}-${digits.slice(5)}`;
  const reply = await getJson('ViaCEP', `${context.origins?.viacep ?? ORIGIN}/ws/${digits}/json/`, context);
  // The flag has come both as a boolean and as a string.
  if (String(reply.erro) === 'true') throw new Error(`CEP ${written} was not found in ViaCEP. Check the digits.`);

  const [street, district, city, state] = [reply.logradouro, reply.bairro, reply.localidade, reply.uf].map(asText);
  if (!city || !state) throw unexpectedReply('ViaCEP', 'city or state');
  return {
    cep: written,
    street,
    stretch: asText(reply.complemento) || undefined,
    district,
    city,
    state,
    note: street ? undefined : `This CEP has no street: it covers the whole ${district ? 'district' : 'town'}.`,
    source: 'ViaCEP',
  };
}
