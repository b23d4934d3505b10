import { Tokenizer } from '@huggingface/tokenizers';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tokenizerOf } from '../../src/catalog/embedders/local/tokens.ts';

test('a tokenizer that knows only the pieces in a text cuts it as the whole vocabulary would', () => {
  const pieces = ['<s>', '</s>', '<unk>', '▁', 'a', 'ñ', 'o', 's', 'fi', '▁a', '▁año', 'ño', 'os', 'sa', '▁fi', '😀'];
  const file = {
    model: { type: 'Unigram', unk_id: 2, vocab: pieces.map((piece, id) => [piece, id < 3 ? 0 : -3 - id / 7]) },
    added_tokens: pieces.slice(0, 3).map((content, id) => ({ id, content, special: true })),
    normalizer: { type: 'NFKC' },
    pre_tokenizer: {
      type: 'Sequence',
      pretokenizers: [{ type: 'WhitespaceSplit' }, { type: 'Metaspace', replacement: '▁', add_prefix_space: true }],
    },
    post_processor: { type: 'RobertaProcessing', cls: ['<s>', 0], sep: ['</s>', 1] },
    decoder: null,
  };
  const [whole, tokensOf] = [new Tokenizer(file, {}), tokenizerOf(file, {})];
  expect(tokensOf('años')).toEqual([0, 10, 7, 1]);
  const texts = fc.string({ unit: fc.constantFrom('a', 'ñ', 'n\u0303', 'o', 's', 'ﬁ', 'z', '😀', ' ', '\n') });
  fc.assert(
    fc.property(texts, (text) => {
      expect(tokensOf(text)).toEqual(whole.encode(text).ids);
    }),
    { seed: 1 },
  );
});
