export type { LoopEvent } from './core/events.ts';
export type { Model } from './core/model.ts';
export { ToolRegistry } from './core/registry.ts';
export { defineTool } from './library/define-tool.ts';
export { runConversation } from './run-conversation.ts';
export { runTool } from './run-tool.ts';
