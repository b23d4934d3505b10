/** The library's public names. Each is a promise, so there are few. */
export type { ToolContext } from './core/context.ts';
export type { DoneEvent, LoopEvent } from './core/events.ts';
export type { Block, Message } from './core/messages.ts';
export type { Model, ModelRequest, Reply } from './core/model.ts';
export { ToolRegistry } from './core/registry.ts';
export type { Dispatch, Tool, ToolCall, ToolOutcome, ToolRunContext } from './core/tool.ts';
export { type ContextOptions, createContext, runTool } from './library/context.ts';
export { defineTool } from './library/define-tool.ts';
export { toLangChainTools } from './library/langchain.ts';
export { anthropic, gemini, type ModelOptions, openai } from './library/models.ts';
export { type ConversationOptions, runConversation } from './run-conversation.ts';
