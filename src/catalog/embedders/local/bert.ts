/**
 * A BERT encoder, assembled from the weights as their authors published them. The table of word vectors, which is
 * four fifths of a multilingual model, stays on disk and is read a row at a time.
 */
import { Graph } from '../../../inference/onnx-graph.ts';
import type { Weights } from '../../../inference/safetensors.ts';

export interface BertConfig {
  model_type: string;
  hidden_act: string;
  hidden_size: number;
  num_attention_heads: number;
  num_hidden_layers: number;
  layer_norm_eps: number;
}

/** The encoder's input: for each token, the sum of the vectors of its word, its position and its segment. */
export function inputFor(tokens: number[], weights: Weights): Float32Array {
  const segment = weights.read('embeddings.token_type_embeddings.weight', 0);
  const positions = tokens.map((_, at) => weights.read('embeddings.position_embeddings.weight', at));
  const input = new Float32Array(tokens.length * segment.length);
  for (const [at, token] of tokens.entries()) {
    const word = weights.read('embeddings.word_embeddings.weight', token);
    for (let n = 0; n < word.length; n++)
      input[at * word.length + n] = (word[n] ?? 0) + (positions[at]?.[n] ?? 0) + (segment[n] ?? 0);
  }
  return input;
}

/** A network from one text's `tokens` to its `meaning`, the mean of what the encoder makes of them. */
export function encoderNetwork(config: BertConfig, weights: Weights): Buffer {
  if (config.model_type !== 'bert' || config.hidden_act !== 'gelu')
    throw new Error(`It is a ${config.model_type} model, and only BERT encoders can be run.`);
  const graph = new Graph();
  const tensor = (name: string) => graph.constant(weights.read(name));
  const add = (...values: string[]) => graph.op('Add', values);
  const norm = (name: string, x: string) => {
    const learnt = [tensor(`${name}.LayerNorm.weight`), tensor(`${name}.LayerNorm.bias`)];
    return graph.op('LayerNormalization', [x, ...learnt], { epsilon: config.layer_norm_eps });
  };
  const dense = (name: string, x: string) =>
    add(graph.product(x, weights.read(`${name}.weight`), weights.shape(`${name}.weight`)), tensor(`${name}.bias`));
  const addBack = (name: string, x: string, residual: string) => norm(name, add(dense(`${name}.dense`, x), residual));

  let x = norm('embeddings', graph.input('tokens'));
  for (let n = 0; n < config.num_hidden_layers; n++) {
    const layer = `encoder.layer.${n}`;
    const parts = ['query', 'key', 'value'].map((part) => dense(`${layer}.attention.self.${part}`, x));
    const attended = graph.op('com.microsoft.MultiHeadAttention', parts, { num_heads: config.num_attention_heads });
    x = addBack(`${layer}.attention.output`, attended, x);
    x = addBack(`${layer}.output`, graph.op('Gelu', [dense(`${layer}.intermediate.dense`, x)]), x);
  }
  graph.output('meaning', graph.op('ReduceMean', [x, graph.constant(BigInt64Array.of(1n))]));
  return graph.toBytes();
}
