/** How a conversation and its calls are written for one model. */
import type { JsonObject } from '../../core/messages.ts';
import type { ToolSchema } from '../../core/tool.ts';
import type { ChatWrapper, Functions, Library, LlamaModel } from './llama.ts';

/** What a chat template holds if it asks for calls as Qwen does: as JSON between tags. */
const QWEN_MARKS = ['<|im_start|>', '<tool_call>', '<args-json-object>'];

/** SmolLM2 was trained to call tools in a format that its chat template leaves out. */
function smolLm2Wrapper({ ChatMLChatWrapper, LlamaText, SpecialTokensText }: Library): ChatWrapper {
  const wrapper = new ChatMLChatWrapper();
  const turnOf = (role: string) => LlamaText(new SpecialTokensText(`<|im_end|>\n<|im_start|>${role}\n`));
  wrapper.settings = {
    supportsSystemMessages: true,
    // It was trained on single calls. Offered a second, in the reply or after the result, it never stops calling.
    functions: {
      call: { prefix: '<tool_call>[{"name": "', paramsPrefix: '", "arguments": ', suffix: '}]</tool_call>' },
      result: {
        prefix: LlamaText(turnOf('user'), 'The tool {{functionName}} returned: '),
        suffix: LlamaText('\nNow answer me in one plain sentence.', turnOf('assistant')),
      },
    },
  };
  wrapper.generateAvailableFunctionsSystemText = (functions) => {
    const tools = Object.entries(functions).map(([name, { description, params }]) => ({
      type: 'function',
      function: { name, description, parameters: params },
    }));
    const example = '[{"name": "func_name", "arguments": {"argument1": "value1"}}]';
    return LlamaText(
      `You have access to the following tools:\n<tools>${JSON.stringify(tools)}</tools>\n\n`,
      `To call tools, the output MUST be in this format, with NO other text:\n<tool_call>${example}</tool_call>`,
    );
  };
  return wrapper;
}

export interface ChatFormat {
  wrapper: ChatWrapper;
  /** Its calls are JSON between `<tool_call>` tags. */
  writesTaggedJson: boolean;
}

export function formatOf(library: Library, model: LlamaModel): ChatFormat {
  const { general, tokenizer } = model.fileInfo.metadata;
  if (/smollm2/i.test(general.name ?? '')) return { wrapper: smolLm2Wrapper(library), writesTaggedJson: true };
  // The library's own search takes seconds, and on any difference in a template falls back to calls of its own design.
  if (QWEN_MARKS.every((mark) => tokenizer?.chat_template?.includes(mark))) {
    const thoughts = general.architecture === 'smollm3' ? 'discourage' : 'auto';
    return { wrapper: new library.QwenChatWrapper({ thoughts }), writesTaggedJson: true };
  }
  return { wrapper: library.resolveChatWrapper(model, { warningLogs: false }), writesTaggedJson: false };
}

export function functionsOf(tools: readonly ToolSchema[], paramsOf: (schema: JsonObject) => JsonObject) {
  const entries = tools.map((tool) => [
    tool.name,
    { description: tool.description, params: paramsOf(tool.input_schema) },
  ]);
  return tools.length > 0 ? (Object.fromEntries(entries) as Functions) : undefined;
}

/** Every token takes time to read, and these keywords tell a model nothing that it would act on. */
function briefly(schema: JsonObject): JsonObject {
  const isNoise = (key: string, value: unknown) =>
    /^(additionalProperties|minLength|maxLength|\$schema)$/.test(key) && typeof value !== 'object';
  return JSON.parse(JSON.stringify(schema, (key, value) => (isNoise(key, value) ? undefined : value)));
}

/** The model is shown each tool's own schema, and not the much longer one that constrains what it writes. */
export function describing(tools: readonly ToolSchema[], wrapper: ChatWrapper): ChatWrapper {
  const availableFunctions = functionsOf(tools, briefly);
  const generateContextState: ChatWrapper['generateContextState'] = (options) =>
    wrapper.generateContextState({ ...options, availableFunctions });
  return Object.assign(Object.create(wrapper), { generateContextState });
}
