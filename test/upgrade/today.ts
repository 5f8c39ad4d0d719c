export { createHandler as api } from '../../functions/api.ts';
export { createHandler as events } from '../../functions/events.ts';
export { createHandler as relay } from '../../functions/relay.ts';
export { createHandler as steps } from '../../functions/steps.ts';
export { createHandler as timers } from '../../functions/timers.ts';
export { webhookSecrets } from '../../lib/aws/webhook-secrets.ts';
export { implementationsOf } from '../../lib/choice/implementation/implement.ts';
export * as library from '../../lib/index.ts';
