import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { localeOf } from '../../src/voice/text/locale.ts';
import { segmentsIn } from '../../src/voice/text/segments.ts';
import { SentenceSplitter, sentencesIn } from '../../src/voice/text/sentences.ts';
import { spanishNumber } from '../../src/voice/text/spanish-numbers.ts';

const SEEDED = { seed: 5, numRuns: 300 };
const spoken = (text, tag) => segmentsIn(text, localeOf(tag)).map((segment) => segment.spoken);

/** Each row is what is written, then what is said, with " // " between segments. */
const TABLES = {
  'es-ES': `
    La Dra. Ruiz atiende en Av. Sol núm. 4 desde las 9 a. m. → La doctora Ruiz atiende en avenida Sol número cuatro desde las nueve de la mañana.
    Hace 18,5 grados. → Hace dieciocho coma cinco grados.
    Cuesta 2.000.000 de pesos → Cuesta dos millones de pesos
    Son 1.000.000 pesos, o 1.500 pesos. → Son un millón de pesos, o mil quinientos pesos.
    Son 21 €. → Son veintiún euros.
    Cuesta 12,50 € o 0,99 €. → Cuesta doce euros con cincuenta céntimos o noventa y nueve céntimos.
    Hay 21 personas, 31 días, 200 plazas y 21.000 euros. → Hay veintiuna personas, treinta y un días, doscientas plazas y veintiún mil euros.
    Marque *462. → Marque asterisco cuatro seis dos.
    Llame al 010 o al 976 713 431. → Llame al cero uno cero o al nueve siete seis, siete uno tres, cuatro tres uno.
    976 555123, 5124 → nueve siete seis, cinco cinco cinco uno dos tres, cinco uno dos cuatro
    C/ Mayor 5, 50001 Zaragoza. → calle Mayor cinco, cinco cero cero cero uno Zaragoza.
    El expediente ABC-1234. → El expediente A B C, uno dos tres cuatro.
    Horario: L-V de 8:30 a 14:00 h. → Horario: lunes a viernes de ocho y media a dos de la tarde.
    Sábados de 9,30 a 13,30 horas. → Sábados de nueve y media a una y media de la tarde.
    Abre de 9 a 13 h. y de 17,30 a 21h → Abre de nueve a una de la tarde y de cinco y media de la tarde a nueve de la noche
    Tarda de 2 a 14 horas. → Tarda de dos a catorce horas.
    El lunes hará de 10,30 a 12,50 grados. → El lunes hará de diez coma treinta a doce coma cincuenta grados.
    El 4/4/2027 a las 13:15. → El cuatro de abril de dos mil veintisiete a la una y cuarto de la tarde.
    Vence el 2027-04-04T09:00:00-04:00. → Vence el cuatro de abril de dos mil veintisiete a las nueve de la mañana.
    Estamos a -3 °C con un 80 % de humedad. → Estamos a menos tres grados Celsius con un ochenta por ciento de humedad.
    El 3.º piso, la 1.ª puerta. → El tercer piso, la primera puerta.
    **Requisitos**: [ver](https://example.org/t?id=7) → Requisitos: ver
    Escriba a info@ejemplo.es o visite https://www.ejemplo.es/sede/2. → Escriba a info arroba ejemplo punto es o visite ejemplo punto es.
    ¡Listo! 😀 {"id": 1, "due": ["mañana."]} ¿Algo más? → ¡Listo! // ¿Algo más?`,
  'es-MX': `
    Son $3,200.50, llame al 800 123 4567 → Son tres mil doscientos pesos con cincuenta centavos, llame al ocho cero cero, uno dos tres, cuatro cinco seis siete
    El 1 de mayo, en el C.P. 67250 → El primero de mayo, en el código postal seis siete dos cinco cero
    Son US$1 o 3.142 kg. → Son un dólar o tres punto uno cuatro dos kilos.`,
  'es-DO': 'Pague RD$1,500.00 → Pague mil quinientos pesos',
  'en-US': `
    Dr. Smith is at 12 Main St. from 9 a.m. to 5 p.m. Call him. → Doctor Smith is at twelve Main Street from nine AM to five PM. // Call him.
    Call (809) 555-1234 or dial *462. → Call eight zero nine, five five five, one two three four or dial star four six two.
    It costs $1,234.56, or €21. → It costs one thousand two hundred thirty-four dollars and fifty-six cents, or twenty-one euros.
    On 4/5/2027 at 14:30. → On April fifth, twenty twenty-seven at two thirty PM.
    In 1999 it was -5°F. → In nineteen ninety-nine it was minus five degrees Fahrenheit.
    Open Mon–Fri 9:00 AM–5:00 PM. → Open Monday to Friday nine AM to five PM.
    See www.example.com/help, e.g. the 21st item. → See example dot com slash help, for example the twenty-first item.
    The answer is no. 5 people came to No. 10. → The answer is no. // five people came to number ten.
    So 10/2 = 5 and 2^3 is 8. → So ten divided by two equals five and two to the power of three is eight.`,
  'en-GB': 'It is £1.01 on 4/5/2027. → It is one pound and one penny on May fourth, twenty twenty-seven.',
};

describe.each(Object.entries(TABLES))('in %s', (tag, table) => {
  const rows = table.trim().split(/\n\s*/);
  test.each(rows.map((row) => row.split(' → ')))('"%s" is said "%s"', (written, said) => {
    expect(spoken(written, tag)).toEqual(said.split(' // '));
  });
});

test('code, rules and the frame of a table are not read', () => {
  const text = '# Steps\n```js\nlet a = 1. B\n```\n---\n| name | fee |\n|---|---|\n| copy | $5 |\n- Run `npm test`';
  expect(spoken(text, 'en')).toEqual(['Steps', 'name, fee', 'copy, five dollars', 'Run npm test']);
});

test('an endless word is cut short, and an endless link is still only its label', () => {
  expect(spoken('ab'.repeat(30_000), 'en')).toEqual(['ab'.repeat(100)]);
  expect(spoken(`See [this](https://example.org/${'1,'.repeat(30_000)}).`, 'en')).toEqual(['See this.']);
});

test('a sentence in the other language is marked so, and gets the numbers of that language', () => {
  const segments = segmentsIn('It is at Oficina de la Mujer. Hola, la tasa es de 21 €. Vale.', { language: 'en' });
  expect(segments.map(({ language }) => language)).toEqual(['en', 'es', 'es']);
  expect(segments[1].spoken).toContain('veintiún euros');
});

test("Spanish numbers read back as themselves through a parser of the test's own", () => {
  const values = new Map(Array.from({ length: 1000 }, (_, n) => [spanishNumber(n), n]));
  const read = (words, [[name, size], ...smaller] = [[/ ?mill(?:ón|ones) ?/, 1e6], [/ ?\bmil\b ?/, 1e3], []]) => {
    if (!name) return words ? values.get(words.replace(/[uú]n$/, 'uno')) : 0;
    const [head, tail] = words.split(name);
    return tail === undefined ? read(head, smaller) : (read(head, smaller) || 1) * size + read(tail, smaller);
  };
  expect(values.size).toBe(1000);
  const numbers = fc.integer({ min: 0, max: 999_999_999 });
  fc.assert(
    fc.property(numbers, (n) => read(spanishNumber(n)) === n),
    SEEDED,
  );
});

describe('streamed text', () => {
  const PIECES =
    `Dra.|Ruiz|a. m.|núm.|No.|etc.|Sí|hola|18,5|1.500|3|.|.|!|?|¿|…|,|\n|\n\n|**|\`\`\`|\`|{"a": "b. }"}|{|[|]|"|[ver. Aquí](https://a.es/x.y)|(|)|1.|😀|€|*462|9:30|St.`.split(
      '|',
    );
  const piece = fc.oneof(fc.constantFrom(...PIECES), fc.constant(' '));
  const text = fc.array(piece, { maxLength: 150, size: 'max' }).map((pieces) => pieces.join(''));

  function sentencesOf(deltas) {
    const splitter = new SentenceSplitter();
    return [...deltas.flatMap((delta) => splitter.push(delta)), ...splitter.flush()];
  }

  test('gives the same sentences however the deltas fall', () => {
    const cuts = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 });
    const sameEitherWay = (whole, sizes) => {
      const deltas = [];
      for (let at = 0; at < whole.length; at += deltas.at(-1).length)
        deltas.push(whole.slice(at, at + sizes[deltas.length % sizes.length]));
      expect(sentencesOf(deltas)).toEqual(sentencesIn(whole));
    };
    fc.assert(fc.property(text, cuts, sameEitherWay), SEEDED);
  });

  test('never leaves a figure, a mark or an emoji for the voice to guess at', () => {
    const isClean = (written, tag) =>
      void expect(spoken(written, tag).join(' ')).not.toMatch(/[\d*`{}[\]€😀]|undefined|NaN/u);
    fc.assert(fc.property(text, fc.constantFrom('es', 'es-MX', 'en'), isClean), { ...SEEDED, numRuns: 100 });
  });

  test('is never cut inside a number, even when the writer pauses there', () => {
    for (const [head, tail] of [
      ['Hace 18,', '5 grados'],
      ['Son 1.', '500 pesos'],
      ['La Dra.', ' Ruiz'],
    ]) {
      const splitter = new SentenceSplitter();
      expect([...splitter.push(head), ...splitter.nudge(), ...splitter.push(tail)]).toEqual([]);
      expect(splitter.flush()).toEqual([head + tail]);
    }
  });

  test('gives up a sentence as soon as it has ended, and a long one at a comma', () => {
    expect(new SentenceSplitter().push('Claro que sí. Ah')).toEqual(['Claro que sí.']);
    const [first] = new SentenceSplitter().push('one more thing, '.repeat(40));
    expect(first.length).toBeLessThan(260);
    expect(first).toMatch(/,$/);
  });
});
