import { type DynamoDBClient, paginateScan } from '@aws-sdk/client-dynamodb';
import type { Pointer } from '../../choice/search/pointers.ts';
import type { Item } from '../../choice/state/items.ts';
import { isClaim } from './dynamo-claims.ts';
import { decodeItem } from './item-format.ts';
import { decodePointer } from './pointer-format.ts';

/** Every item of the table but the claims, a page at a time. One that cannot be read is reported and left as it is. */
export async function* scanItems(
  client: DynamoDBClient,
  table: string,
  onUnreadable: (error: Error) => void,
): AsyncGenerator<(Item | Pointer)[]> {
  for await (const { Items = [] } of paginateScan({ client }, { TableName: table, ConsistentRead: true })) {
    yield Items.flatMap((attributes) => {
      if (isClaim(attributes)) return [];
      try {
        return [decodePointer(attributes) ?? decodeItem(attributes)];
      } catch (error) {
        onUnreadable(error as Error);
        return [];
      }
    });
  }
}
