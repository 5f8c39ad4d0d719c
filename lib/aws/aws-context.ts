import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import type { Context } from '../engine/ports.ts';
import { clientSettings, type Patience } from './client-settings.ts';
import { required, VARIABLES } from './environment.ts';
import { randomHex } from './random-hex.ts';
import type { Runtime } from './runtime.ts';
import { DynamoStore } from './table/dynamo-store.ts';
import type { StoreSettings } from './table/store-settings.ts';
import type { Telemetry } from './telemetry/telemetry.ts';

export function storeSettings(
  { environment, clock, clientConfig }: Runtime,
  patience?: Patience,
): StoreSettings {
  const retention = environment[VARIABLES.retentionSeconds];
  return {
    client: new DynamoDBClient(clientSettings(clientConfig, patience)),
    table: required(environment, 'table'),
    clock,
    retentionSeconds: retention ? Number(retention) : undefined,
  };
}

/** The engine's ports, on AWS. */
export function awsContext(settings: StoreSettings, { report }: Telemetry): Context {
  return { store: new DynamoStore(settings), clock: settings.clock, report, randomHex };
}
