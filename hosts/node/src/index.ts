export { Dataset } from "./dataset.js";
export { later, withContext } from "./functions.js";
export type { CallContext, ContextFunction, Functions, HostFunction } from "./functions.js";
export { Module } from "./module.js";
export { describe, run, Sandbox } from "./sandbox.js";
export type * from "./types.js";

export { ALLOWED_MODULES, getAllowedModuleNames, isModuleAllowed } from "./service/libraries.js";
export type { AllowedModule } from "./service/libraries.js";
export { CodeExecutionService, WorkerPool } from "./service/service.js";
export type * from "./service/types.js";
