import type { LocalAws, Mapping } from '../../../lib/local/aws/local-aws.ts';
import type { ResolvedTemplate } from './resolve.ts';

/** Calls a function by its logical id. */
export type Invoke = (name: string, event: unknown) => Promise<unknown>;

/** Creates the template's tables, queues, schedule groups and buses. */
export async function createResources(aws: LocalAws, template: ResolvedTemplate) {
  for (const table of template.all('AWS::DynamoDB::Table')) {
    const { name, KeySchema, AttributeDefinitions, GlobalSecondaryIndexes, BillingMode } = table;
    await aws.createTable(
      {
        TableName: name,
        KeySchema,
        AttributeDefinitions,
        GlobalSecondaryIndexes,
        BillingMode,
      },
      table.TimeToLiveSpecification?.Enabled ? table.TimeToLiveSpecification.AttributeName : undefined,
    );
  }

  const queues = template.all('AWS::SQS::Queue');
  const movesFrom = ({ RedrivePolicy }) =>
    RedrivePolicy
      ? 1 + movesFrom(queues.find(({ name }) => RedrivePolicy.deadLetterTargetArn.endsWith(`:${name}`)))
      : 0;
  const deadLettersFirst = [...queues].sort(
    (one, other) => movesFrom(one as never) - movesFrom(other as never),
  );
  for (const { name, VisibilityTimeout, RedrivePolicy } of deadLettersFirst) {
    const redrive = RedrivePolicy && {
      deadLetterQueue: RedrivePolicy.deadLetterTargetArn,
      maxReceiveCount: RedrivePolicy.maxReceiveCount,
    };
    aws.createQueue({ name, visibilitySeconds: VisibilityTimeout, redrive });
  }

  for (const { name } of template.all('AWS::Scheduler::ScheduleGroup')) aws.createScheduleGroup(name);
  for (const { name } of template.all('AWS::Events::EventBus')) aws.createEventBus(name);
}

/** Feeds the functions as the template's event source mappings say. Gives each function's mappings. */
export function connectSources(aws: LocalAws, template: ResolvedTemplate, invoke: Invoke) {
  const mappings = new Map<string, Mapping[]>();
  const add = (name: string, mapping: Mapping) =>
    mappings.set(name, [...(mappings.get(name) ?? []), mapping]);
  for (const mapping of template.all('AWS::Lambda::EventSourceMapping')) {
    const { name, Timeout } = template.get(mapping.FunctionName);
    const handler = (event) => invoke(name, event);
    const options = {
      functionName: name,
      timeoutSeconds: Timeout,
      batchSize: mapping.BatchSize,
      reportBatchItemFailures: mapping.FunctionResponseTypes?.includes('ReportBatchItemFailures'),
    };
    const filters = mapping.FilterCriteria?.Filters.map(({ Pattern }) => JSON.parse(Pattern));
    const [, table] = /:table\/(.+)\/stream\//.exec(mapping.EventSourceArn) ?? [];
    const own = template.all('AWS::DynamoDB::Table').find((each) => each.name === table);

    if (!table) {
      if (filters) throw new Error('The harness cannot filter a queue yet.');
      const concurrency = mapping.ScalingConfig?.MaximumConcurrency;
      add(name, aws.consumeQueue(mapping.EventSourceArn, { ...options, concurrency }, handler));
    } else if (!own || own.StreamSpecification?.StreamViewType === 'NEW_AND_OLD_IMAGES') {
      add(name, aws.consumeStream(table, { ...options, filters }, handler));
    } else {
      throw new Error(`Local streams carry both images, and that of ${table} would not.`);
    }
  }
  for (const { name } of template.all('AWS::DynamoDB::Table')) aws.expireItems(name);
  return mappings;
}
