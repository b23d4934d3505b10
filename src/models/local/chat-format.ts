/** How a conversation and its calls are written for one model. */
import type { ChatWrapper, Library, LlamaModel } from './llama.ts';

/** What a chat template holds if it asks for calls as Qwen does: as JSON between tags. */
const QWEN_MARKS = ['<|im_start|>', '<tool_call>', '<args-json-object>'];

/** SmolLM2 was trained to call tools in a format that its chat template leaves out. */
function smolLm2Wrapper({ ChatMLChatWrapper, LlamaText, SpecialTokensText }: Library): ChatWrapper {
  const wrapper = new ChatMLChatWrapper();
  const turnOf = (role: string) => LlamaText(new SpecialTokensText(`<|im_end|>\n<|im_start|>${role}\n`));
  wrapper.settings = {
    supportsSystemMessages: true,
    // One call a reply: given the choice of another, it goes on calling.
    functions: {
      call: { prefix: '<tool_call>[{"name": "', paramsPrefix: '", "arguments": ', suffix: '}]</tool_call>' },
      result: {
        prefix: LlamaText(turnOf('user'), 'The tool {{functionName}} returned: '),
        suffix: LlamaText('\nIf my request needs another tool, call it. If not, answer it.', turnOf('assistant')),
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

export function wrapperFor(library: Library, model: LlamaModel): ChatWrapper {
  const { general, tokenizer } = model.fileInfo.metadata;
  if (/smollm2/i.test(general.name ?? '')) return smolLm2Wrapper(library);
  // The library's own search takes seconds, and on any difference in a template falls back to calls of its own design.
  if (QWEN_MARKS.every((mark) => tokenizer?.chat_template?.includes(mark))) {
    return new library.QwenChatWrapper({ thoughts: general.architecture === 'smollm3' ? 'discourage' : 'auto' });
  }
  return library.resolveChatWrapper(model, { warningLogs: false });
}
