import { ACCOUNT, arnOf, REGION } from '../../../lib/local/aws/account.ts';
import type { AwsCall } from '../../../lib/local/aws/local-aws.ts';
import type { Need } from './iam.ts';
import type { ResolvedTemplate } from './resolve.ts';

// What AWS asks IAM for each call, mapping and function. Taken from the services' guides, not from the construct.

const SCHEDULER = 'scheduler.amazonaws.com';
const lastPart = (reference: string) => reference.replace(/^.*[/:]/, '');

const on = (principal: string, resource: string, ...actions: string[]): Need[] =>
  actions.map((action) => ({ principal, action, resource }));

/** A service uses a resource's key in the name of its caller. */
const onKey = (principal: string, key: string | undefined, service: string, ...actions: string[]): Need[] =>
  (key ? on(principal, key, ...actions) : []).map((need) => ({
    ...need,
    context: { 'kms:ViaService': `${service}.${REGION}.amazonaws.com` },
  }));

function toReadTable(template: ResolvedTemplate, principal: string, table: string): Need[] {
  const own = template.all('AWS::DynamoDB::Table').find(({ name }) => name === table);
  // A table from outside the stack is a restored one, which has its source's key.
  const key = own ? own.SSESpecification?.KMSMasterKeyId : template.all('AWS::KMS::Key')[0]?.arn;
  return onKey(principal, key, 'dynamodb', 'kms:Decrypt');
}

export function toSend(template: ResolvedTemplate, principal: string, queue: string): Need[] {
  const { arn, KmsMasterKeyId } = template.get(queue);
  return [
    ...on(principal, arn, 'sqs:SendMessage'),
    ...onKey(principal, KmsMasterKeyId, 'sqs', 'kms:GenerateDataKey', 'kms:Decrypt'),
  ];
}

export function needsOfCall(
  template: ResolvedTemplate,
  principal: string,
  { service, action, input }: AwsCall,
): Need[] {
  const name = `${service}:${action}`;
  if (service === 'dynamodb') {
    const tables = input.RequestItems ? Object.keys(input.RequestItems) : [input.TableName];
    const index = input.IndexName ? `/index/${input.IndexName}` : '';
    return tables.flatMap((table) => [
      ...on(principal, arnOf('dynamodb', `table/${table}${index}`), name),
      ...toReadTable(template, principal, table),
    ]);
  }
  if (name.startsWith('sqs:SendMessage')) return toSend(template, principal, input.QueueUrl);
  if (service === 'sqs') {
    return on(principal, arnOf('sqs', lastPart(input.QueueUrl)), name.replace(/Batch$/, ''));
  }
  if (service === 'secretsmanager') {
    // A name stands for its secret's whole ARN. An ARN that ends as a whole one does is taken as it is.
    const isArn = input.SecretId.startsWith('arn:');
    return on(principal, isArn ? input.SecretId : arnOf(service, `secret:${input.SecretId}-Local0`), name);
  }
  if (name === 'events:PutEvents') {
    return input.Entries.flatMap(({ EventBusName = 'default' }) =>
      on(principal, arnOf('events', `event-bus/${lastPart(EventBusName)}`), name),
    );
  }
  if (service === 'scheduler') {
    const schedule = arnOf('scheduler', `schedule/${input.GroupName ?? 'default'}/${input.Name}`);
    return [...on(principal, schedule, name), ...(input.Target ? needsOfTarget(principal, input) : [])];
  }
  if (name === 'ses:SendEmail') return needsOfEmail(template, principal, input);
  throw new Error(`The harness does not know what ${name} needs yet.`);
}

// In the sandbox, where a receiver is an identity of the account too, and IAM is asked about each.
function needsOfEmail(
  template: ResolvedTemplate,
  principal: string,
  { FromEmailAddress, Destination, ConfigurationSetName },
): Need[] {
  const [from, ...to] = [FromEmailAddress, ...Destination.ToAddresses].map((one) =>
    one.replace(/^.*<|>$/g, ''),
  );
  const identity = template
    .all('AWS::SES::EmailIdentity')
    .find(({ EmailIdentity }) =>
      [`@${EmailIdentity}`, `.${EmailIdentity}`].some((end) => from.endsWith(end)),
    );
  const configurationSet = ConfigurationSetName ?? identity?.ConfigurationSetAttributes?.ConfigurationSetName;
  return [
    ...[identity?.EmailIdentity ?? from, ...to].map((name) => `identity/${name}`),
    ...(configurationSet ? [`configuration-set/${configurationSet}`] : []),
  ].map((resource) => ({
    principal,
    action: 'ses:SendEmail',
    resource: arnOf('ses', resource),
    context: { 'ses:FromAddress': from },
  }));
}

// Scheduler refuses to create a schedule unless the caller may pass its role, and Scheduler may assume it.
function needsOfTarget(principal: string, { GroupName = 'default', Target: { RoleArn } }): Need[] {
  const source = {
    'aws:SourceAccount': ACCOUNT,
    'aws:SourceArn': arnOf('scheduler', `schedule-group/${GroupName}`),
  };
  return [
    { principal, action: 'iam:PassRole', resource: RoleArn, context: { 'iam:PassedToService': SCHEDULER } },
    { principal: SCHEDULER, action: 'sts:AssumeRole', resource: RoleArn, context: source },
  ];
}

export function needsOfFunction(
  template: ResolvedTemplate,
  { Role, LoggingConfig, DeadLetterConfig, TracingConfig },
): Need[] {
  const { KmsKeyId } = template.get(LoggingConfig.LogGroup);
  const logStream = arnOf('logs', `log-group:${LoggingConfig.LogGroup}:log-stream:any`);
  return [
    ...on('lambda.amazonaws.com', Role, 'sts:AssumeRole'),
    ...on(Role, logStream, 'logs:CreateLogStream', 'logs:PutLogEvents'),
    ...onKey(Role, KmsKeyId, 'logs', 'kms:Encrypt', 'kms:Decrypt', 'kms:GenerateDataKey'),
    ...(TracingConfig ? on(Role, '*', 'xray:PutTraceSegments', 'xray:PutTelemetryRecords') : []),
    ...(DeadLetterConfig ? on(Role, DeadLetterConfig.TargetArn, 'sqs:SendMessage') : []),
  ];
}

export function needsOfLogGroup({ name, LogGroupName = name, KmsKeyId }): Need[] {
  const actions = ['Encrypt', 'Decrypt', 'ReEncryptFrom', 'GenerateDataKey', 'DescribeKey'];
  const context = { 'kms:EncryptionContext:aws:logs:arn': arnOf('logs', `log-group:${LogGroupName}`) };
  const principal = `logs.${REGION}.amazonaws.com`;
  return KmsKeyId
    ? actions.map((action) => ({ principal, action: `kms:${action}`, resource: KmsKeyId, context }))
    : [];
}

const AS_EVENT_BRIDGE = 'events.amazonaws.com';
const fromRule = (arn: string) => ({ 'aws:SourceArn': arn, 'aws:SourceAccount': ACCOUNT });

/** A rule sends to its queue under the target's role. */
export function needsOfDelivery(template: ResolvedTemplate, ruleArn: string, { Arn, RoleArn }): Need[] {
  return [
    { principal: AS_EVENT_BRIDGE, action: 'sts:AssumeRole', resource: RoleArn, context: fromRule(ruleArn) },
    ...toSend(template, RoleArn, Arn),
  ];
}

/** It sends a dead letter in its own name. */
export function needsOfDeadLetter(template: ResolvedTemplate, ruleArn: string, { DeadLetterConfig }): Need[] {
  return toSend(template, AS_EVENT_BRIDGE, DeadLetterConfig.Arn).map((need) => ({
    ...need,
    context: fromRule(ruleArn),
  }));
}

export function needsOfMapping(template: ResolvedTemplate, mapping): Need[] {
  const { Role } = template.get(mapping.FunctionName);
  const source = mapping.EventSourceArn;
  if (source.startsWith('arn:aws:sqs:')) {
    return [
      ...on(Role, source, 'sqs:ReceiveMessage', 'sqs:DeleteMessage', 'sqs:GetQueueAttributes'),
      ...onKey(Role, template.get(source).KmsMasterKeyId, 'sqs', 'kms:Decrypt'),
    ];
  }
  const destination = mapping.DestinationConfig?.OnFailure?.Destination;
  return [
    ...on(Role, source, 'dynamodb:DescribeStream', 'dynamodb:GetShardIterator', 'dynamodb:GetRecords'),
    ...on(Role, '*', 'dynamodb:ListStreams'),
    ...toReadTable(template, Role, source.split('/')[1]),
    ...(destination ? toSend(template, Role, destination) : []),
  ];
}
