import type { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import type { Clock } from '../../engine/clock.ts';

export interface StoreSettings {
  readonly client: DynamoDBClient;
  readonly table: string;
  readonly clock: Clock;
  /** @default items are kept */
  readonly retentionSeconds?: number;
}
