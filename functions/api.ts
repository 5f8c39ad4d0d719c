import { type ApiHandler, apiHandler } from '../lib/api/api-handler.ts';
import { awsContext, storeSettings } from '../lib/aws/aws-context.ts';
import { VARIABLES } from '../lib/aws/environment.ts';
import { lambdaRuntime, type Runtime } from '../lib/aws/runtime.ts';
import { dynamoIndex } from '../lib/aws/table/dynamo-index.ts';
import { errorFields, telemetryFor } from '../lib/aws/telemetry/telemetry.ts';
import type { Catalog } from '../lib/choice/definition/catalog.ts';
import type { Secrets } from '../lib/engine/ports.ts';

export function createHandler(
  catalog: Catalog,
  runtime: Runtime = lambdaRuntime,
  secretsOn?: (runtime: Runtime) => Secrets,
): ApiHandler {
  const telemetry = telemetryFor(runtime);
  const settings = storeSettings(runtime);
  return apiHandler({
    engine: { ...awsContext(settings, telemetry), catalog },
    index: dynamoIndex(settings),
    secrets: secretsOn?.(runtime),
    baseUrl: runtime.environment[VARIABLES.url],
    onError: (error, fields) =>
      telemetry.log('error', 'error', 'Request failed', { ...fields, ...errorFields(error) }),
  });
}
