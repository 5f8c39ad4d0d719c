import { PutItemCommand } from '@aws-sdk/client-dynamodb';
import { type Attributes, numberValue, PLAIN_FORMAT } from './attributes.ts';
import type { StoreSettings } from './store-settings.ts';

// No choice's name and no pointer's key starts with it.
const MARK = '!';

/** A claim has no expiry and outlasts an erasure, since some providers' signatures are good for ever. */
export async function writeClaim(
  { client, table }: StoreSettings,
  key: string,
  holder: string,
): Promise<boolean> {
  const command = new PutItemCommand({
    TableName: table,
    Item: {
      pk: { S: MARK + key },
      sk: { S: 'claim' },
      format: numberValue(PLAIN_FORMAT),
      holder: { S: holder },
    },
    ConditionExpression: 'attribute_not_exists(pk) OR holder = :holder',
    ExpressionAttributeValues: { ':holder': { S: holder } },
  });
  try {
    await client.send(command);
    return true;
  } catch (error) {
    if ((error as Error).name === 'ConditionalCheckFailedException') return false;
    throw error;
  }
}

export function isClaim({ pk }: Attributes): boolean {
  return pk?.S?.startsWith(MARK) ?? false;
}
