/** The part of node-llama-cpp that we use. It is installed on first use, so its own types are not at hand. */
import type { JsonObject } from '../../core/messages.ts';

export type HistoryItem =
  { type: 'system' | 'user'; text: string } | { type: 'model'; response: (string | HistoryCall)[] };

export interface HistoryCall {
  type: 'functionCall';
  name: string;
  params: JsonObject;
  result: unknown;
  /** The first call of a reply. */
  startsNewChunk: boolean;
}

export type Functions = Record<string, { description: string; params: JsonObject }>;

export interface LlamaText {
  tokenize(tokenizer: unknown): number[];
}

/** Writes a conversation in one model family's format. */
export interface ChatWrapper {
  settings: object;
  generateContextState(options: { chatHistory: HistoryItem[]; availableFunctions?: Functions }): {
    contextText: LlamaText;
  };
  generateAvailableFunctionsSystemText(functions: Functions): LlamaText;
}

/** The tokens that the model has read, with what it computed for them. */
export interface Sequence {
  contextSize: number;
  nextTokenIndex: number;
  tokenMeter: { usedOutputTokens: number };
  compareContextTokens(tokens: number[]): { firstDifferentIndex: number };
  adaptStateToTokens(tokens: number[], allowShift: boolean): Promise<void>;
  evaluateWithoutGeneratingNewTokens(tokens: number[]): Promise<void>;
  clearHistory(): Promise<void>;
  saveStateToFile(path: string): Promise<unknown>;
  loadStateFromFile(path: string, consent: { acceptRisk: true }): Promise<void>;
}

export interface LlamaModel {
  tokenizer: unknown;
  trainContextSize: number;
  fileInfo: { metadata: { general: { name?: string; architecture?: string }; tokenizer?: { chat_template?: string } } };
  createContext(options: object): Promise<{ getSequence(): Sequence }>;
  dispose(): Promise<void>;
}

export interface Llama {
  gpu: string | false;
  cpuMathCores: number;
  loadModel(options: { modelPath: string; vocabOnly?: boolean }): Promise<LlamaModel>;
}

export interface Chunk {
  type?: 'segment';
  text: string;
}

export interface Generated {
  functionCalls?: { functionName: string; params?: JsonObject }[];
  metadata: { stopReason: string };
}

export interface LlamaChat {
  generateResponse(history: HistoryItem[], options: object): Promise<Generated>;
}

export interface Library {
  getLlama(options: object): Promise<Llama>;
  resolveChatWrapper(model: LlamaModel, options: object): ChatWrapper;
  LlamaChat: new (options: { contextSequence: Sequence; chatWrapper: ChatWrapper }) => LlamaChat;
  ChatMLChatWrapper: new () => ChatWrapper;
  QwenChatWrapper: new (options: { thoughts: 'auto' | 'discourage' }) => ChatWrapper;
  SpecialTokensText: new (text: string) => unknown;
  LlamaText(...parts: unknown[]): LlamaText;
}
