// A LangChain user's program. tests/real/package.test.js type-checks it against the installed package.
import { DynamicStructuredTool, type StructuredToolInterface } from '@langchain/core/tools';
import { toLangChainTools } from 'vuelta';

const tools = toLangChainTools(DynamicStructuredTool);
tools satisfies StructuredToolInterface[];
await tools[0]?.invoke({ expression: '1+1' });
// @ts-expect-error The result has LangChain's type, not any.
tools[0]?.missing;
