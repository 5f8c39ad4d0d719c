import { CfnOutput, CfnParameter, Duration, RemovalPolicy } from 'aws-cdk-lib';
import { Annotations, Match, Template } from 'aws-cdk-lib/assertions';
import { Vpc } from 'aws-cdk-lib/aws-ec2';
import { RetentionDays } from 'aws-cdk-lib/aws-logs';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { Construct } from 'constructs';
import { DeferredChoice } from 'deferred-choice/cdk';
import { describe, expect, test } from 'vitest';
import { deploymentsIn, OUTPUT_NAMES } from '../../lib/cdk/stack-outputs.ts';
import { ROUTES, routeKey } from '../../lib/http/routes.ts';
import { emptyStack, OFFER, offerStack } from './offer-stack.ts';

const resources = (template: Template, type: string) => Object.values(template.findResources(type));
const properties = (template: Template, type: string) => resources(template, type).map((r) => r.Properties);
const named = (template: Template, type: string, prefix: string) =>
  Object.entries(template.findResources(type)).find(([id]) => id.startsWith(prefix))?.[1].Properties;

describe('by default', () => {
  const { stack } = offerStack();
  const template = Template.fromStack(stack);

  test('the table is on demand, recoverable and retained', () => {
    expect(resources(template, 'AWS::DynamoDB::Table')).toMatchObject([
      {
        DeletionPolicy: 'RetainExceptOnCreate',
        UpdateReplacePolicy: 'Retain',
        Properties: {
          BillingMode: 'PAY_PER_REQUEST',
          PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true },
        },
      },
    ]);
  });

  test('destroy leaves only the table, the two log groups and the retry queue', () => {
    const left = Object.values<{ Type: string; DeletionPolicy?: string }>(template.toJSON().Resources)
      .filter(({ DeletionPolicy }) => DeletionPolicy?.startsWith('Retain'))
      .map(({ Type }) => Type);
    expect(left.sort()).toEqual([
      'AWS::DynamoDB::Table',
      'AWS::Logs::LogGroup',
      'AWS::Logs::LogGroup',
      'AWS::SQS::Queue',
    ]);
  });

  test.each([
    ['AWS::DynamoDB::Table', 'TableName'],
    ['AWS::SQS::Queue', 'QueueName'],
    ['AWS::Lambda::Function', 'FunctionName'],
    ['AWS::IAM::Role', 'RoleName'],
    ['AWS::Scheduler::ScheduleGroup', 'Name'],
    ['AWS::CloudWatch::Alarm', 'AlarmName'],
    ['AWS::CloudWatch::Dashboard', 'DashboardName'],
  ])('no %s has a fixed name', (type, property) => {
    expect(new Set(properties(template, type).map((p) => p?.[property]))).toEqual(new Set([undefined]));
  });

  test("only the access log has a name: a vended one that ends in the API's id, so no later deploy meets it", () => {
    const [api] = Object.keys(template.findResources('AWS::ApiGatewayV2::Api'));
    const [{ AccessLogSettings }] = properties(template, 'AWS::ApiGatewayV2::Stage');
    const { LogGroupName } = named(
      template,
      'AWS::Logs::LogGroup',
      AccessLogSettings.DestinationArn['Fn::GetAtt'][0],
    );

    expect(LogGroupName).toEqual({ 'Fn::Join': ['', ['/aws/vendedlogs/deferred-choice/', { Ref: api }]] });
    expect(named(template, 'AWS::Logs::LogGroup', 'OffersLogs')).not.toHaveProperty('LogGroupName');
  });

  test("the public routes exist before their throttles, and leave half of Lambda's 1,000 executions", () => {
    const [{ DependsOn, Properties }] = resources(template, 'AWS::ApiGatewayV2::Stage');
    const open = Object.entries(
      template.findResources('AWS::ApiGatewayV2::Route', { Properties: { AuthorizationType: 'NONE' } }),
    );
    const isStray = (key) => key.includes(' /links/') && !key.endsWith('{token}');
    const limits = open
      .map(([, route]) => route.Properties.RouteKey)
      .map((key) => [
        key,
        { ThrottlingRateLimit: isStray(key) ? 3 : 25, ThrottlingBurstLimit: isStray(key) ? 8 : 80 },
      ]);

    expect(Properties.RouteSettings).toEqual(Object.fromEntries(limits));
    expect(DependsOn).toEqual(expect.arrayContaining(open.map(([id]) => id)));
    expect(limits.reduce((sum, [, limit]) => sum + limit.ThrottlingBurstLimit, 0)).toBeLessThanOrEqual(500);
  });

  test('no concurrency is reserved or capped, and nothing is traced', () => {
    expect(JSON.stringify(template.toJSON())).not.toMatch(/ReservedConcurrent|ScalingConfig|xray|kms:/);
  });

  test('every route of the table exists, and needs IAM unless it is public', () => {
    const routes = properties(template, 'AWS::ApiGatewayV2::Route').map((r) => [
      r.RouteKey,
      r.AuthorizationType,
    ]);
    expect(routes).toEqual(
      Object.values(ROUTES).map((route) => [
        routeKey(route),
        route.path.startsWith('/flows') ? 'AWS_IAM' : 'NONE',
      ]),
    );
  });

  test('the stage is throttled, and its access log holds nothing that a caller wrote', () => {
    const [stage] = properties(template, 'AWS::ApiGatewayV2::Stage');
    expect(stage.DefaultRouteSettings).toEqual({ ThrottlingRateLimit: 500, ThrottlingBurstLimit: 1000 });
    expect(Object.values(JSON.parse(stage.AccessLogSettings.Format))).toEqual([
      '$context.requestId',
      '$context.routeKey',
      '$context.status',
      '$context.responseLatency',
      '$context.identity.sourceIp',
      '$context.identity.userArn',
    ]);
  });

  test('six functions have six roles and one log group, at a level that lets metrics through', () => {
    const functions = properties(template, 'AWS::Lambda::Function');
    expect(new Set(functions.map((f) => JSON.stringify(f.Role))).size).toBe(6);
    for (const lambda of functions) {
      expect(lambda).toMatchObject({ Runtime: 'nodejs24.x', Architectures: ['arm64'] });
      expect(lambda.LoggingConfig).toEqual({
        LogGroup: functions[0].LoggingConfig.LogGroup,
        LogFormat: 'JSON',
        ApplicationLogLevel: 'INFO',
        SystemLogLevel: 'WARN',
      });
    }
    expect(properties(template, 'AWS::IAM::Role').flatMap((role) => role.ManagedPolicyArns ?? [])).toEqual(
      [],
    );
  });

  test('each queue hides a message for longer than its function runs, and dead letters outlive it', () => {
    const all = template.toJSON().Resources;
    const nameOf = (arn) => arn['Fn::GetAtt'][0].replace(/^Offers|[0-9A-F]{8}$/g, '');
    const mappings = properties(template, 'AWS::Lambda::EventSourceMapping').filter(
      (m) => !m.StartingPosition,
    );
    const rows = mappings.map((mapping) => {
      const { VisibilityTimeout, RedrivePolicy, MessageRetentionPeriod } =
        all[mapping.EventSourceArn['Fn::GetAtt'][0]].Properties;
      const { deadLetterTargetArn, maxReceiveCount } = RedrivePolicy;
      expect(MessageRetentionPeriod).toBe(Duration.days(7).toSeconds());
      expect(mapping.FunctionResponseTypes).toEqual(['ReportBatchItemFailures']);
      expect(mapping.MaximumBatchingWindowInSeconds).toBeUndefined();
      const timeouts = VisibilityTimeout / all[mapping.FunctionName.Ref].Properties.Timeout;
      return [nameOf(mapping.EventSourceArn), timeouts, maxReceiveCount, nameOf(deadLetterTargetArn)];
    });

    expect(rows).toEqual([
      ['EventQueue', 2, 1, 'EventRetryQueue'],
      ['EventRetryQueue', 6, 10, 'EventDeadLetters'],
      ['TimerQueue', 3, 100, 'TimerDeadLetters'],
      ['StepQueue', 6, 20, 'StepDeadLetters'],
    ]);
    for (const name of ['Event', 'Timer', 'Step'])
      expect(named(template, 'AWS::SQS::Queue', `Offers${name}DeadLetters`).MessageRetentionPeriod).toBe(
        Duration.days(14).toSeconds(),
      );
  });

  test('a rollback of the deploy that creates the retry queue keeps it', () => {
    const kept = Object.keys(template.findResources('AWS::SQS::Queue', { DeletionPolicy: 'Retain' }));
    expect(kept).toEqual([expect.stringMatching(/^OffersEventRetryQueue/)]);
  });

  test('the stream is read from its start, and gives a record up before it would be trimmed', () => {
    const mapping = named(template, 'AWS::Lambda::EventSourceMapping', 'OffersRelay');
    expect(mapping).toMatchObject({
      StartingPosition: 'TRIM_HORIZON',
      ParallelizationFactor: 5,
      FunctionResponseTypes: ['ReportBatchItemFailures'],
      DestinationConfig: {
        OnFailure: {
          Destination: { 'Fn::GetAtt': [expect.stringMatching(/^OffersRelayDeadLetters/), 'Arn'] },
        },
      },
    });
    expect(mapping.MaximumRecordAgeInSeconds).toBeLessThan(24 * 3600);
  });

  test('a function waits for its policy, which Lambda checks when a mapping is created', () => {
    for (const [id, { DependsOn }] of Object.entries(template.findResources('AWS::Lambda::Function'))) {
      expect(DependsOn).toContainEqual(
        expect.stringMatching(id.replace(/Function\w+$/, 'RoleDefaultPolicy')),
      );
    }
  });

  test('nothing may publish to EventBridge, and no record expires', () => {
    expect(JSON.stringify(template.toJSON())).not.toMatch(/events:PutEvents|EVENT_BUS|RETENTION_SECONDS/);
  });

  test('synthesis warns of nothing, once the alarms have a topic', () => {
    const { stack } = offerStack((scope) => ({ alarmTopic: new Topic(scope, 'Pages') }));
    expect(Annotations.fromStack(stack).findWarning('*', Match.anyValue())).toEqual([]);
  });
});

describe('props', () => {
  test("the steps function's options reach it alone, and its queue follows its timeout", () => {
    const { stack } = offerStack((scope) => ({
      stepsFunction: {
        environment: { ORDERS_TABLE: 'orders' },
        memorySize: 1024,
        timeout: Duration.minutes(5),
        vpc: new Vpc(scope, 'Vpc', { natGateways: 1 }),
      },
    }));
    const template = Template.fromStack(stack);

    expect(named(template, 'AWS::Lambda::Function', 'OffersSteps')).toMatchObject({
      MemorySize: 1024,
      Timeout: 305,
      Environment: { Variables: { ORDERS_TABLE: 'orders', DEFERRED_CHOICE_STEP_LIMIT_MS: '297000' } },
      VpcConfig: { SubnetIds: expect.any(Array) },
    });
    expect(named(template, 'AWS::SQS::Queue', 'OffersStepQueue').VisibilityTimeout).toBe(6 * 305);
    const mentioning = (type: string, text: string) =>
      Object.entries(template.findResources(type))
        .filter(([, resource]) => JSON.stringify(resource).includes(text))
        .map(([id]) => id);
    const stepsAlone = [expect.stringMatching(/^OffersSteps/)];
    expect(mentioning('AWS::Lambda::Function', 'ORDERS_TABLE')).toEqual(stepsAlone);
    expect(mentioning('AWS::IAM::Policy', 'ec2:CreateNetworkInterface')).toEqual(stepsAlone);
  });

  test('warmThroughput reaches the table and each index', () => {
    const WarmThroughput = { WriteUnitsPerSecond: 12_000 };
    const { stack } = offerStack(() => ({ warmThroughput: { writeUnitsPerSecond: 12_000 } }));

    expect(properties(Template.fromStack(stack), 'AWS::DynamoDB::Table')).toMatchObject([
      { WarmThroughput, GlobalSecondaryIndexes: [{ WarmThroughput }, { WarmThroughput }] },
    ]);
  });

  test('removal policy, log retention and throttle are applied', () => {
    const { stack } = offerStack(() => ({
      removalPolicy: RemovalPolicy.DESTROY,
      logRetention: RetentionDays.ONE_WEEK,
      throttle: { rateLimit: 20 },
    }));
    const template = Template.fromStack(stack);

    expect(JSON.stringify(template.toJSON())).not.toContain('"Retain');
    expect(properties(template, 'AWS::Logs::LogGroup').map((group) => group.RetentionInDays)).toEqual([7, 7]);
    expect(properties(template, 'AWS::ApiGatewayV2::Stage')[0].DefaultRouteSettings).toEqual({
      ThrottlingRateLimit: 20,
      ThrottlingBurstLimit: 1000,
    });
  });

  test.each([
    [{ retention: Duration.hours(23) }, 'retention must be at least 1 day, not 23 hours.'],
    [{ stepsFunction: { timeout: Duration.minutes(16) } }, 'from 5 seconds to 15 minutes, not 16 minutes'],
    [{ stepsFunction: { timeout: Duration.seconds(3) } }, 'not 3 seconds. The last 3 seconds are kept back'],
    [{ stepsFunction: { environment: { DEFERRED_CHOICE_TABLE: 'x' } } }, 'cannot set DEFERRED_CHOICE_TABLE'],
    [
      { stepsFunction: { maxConcurrency: 1 } },
      'maxConcurrency must be a whole number from 2 to 1,000, not 1.',
    ],
    [{ stepsFunction: { maxConcurrency: 0 } }, 'from 2 to 1,000, not 0.'],
    [{ choices: 'examples/offer/missing.ts' }, /^choices: there is no file at .*missing\.ts/],
    [{ steps: 'examples/offer' }, /^steps: there is no file at .*offer/],
    [{ steps: undefined }, 'steps must be the path of a module.'],
  ])('%j is refused', (props, message) => {
    expect(() => offerStack(() => props)).toThrow(message);
  });

  test("the steps function's timeout cannot be left to deploy time", () => {
    const withParameter = () =>
      offerStack((scope) => {
        const seconds = new CfnParameter(scope, 'Seconds', { type: 'Number' }).valueAsNumber;
        return { stepsFunction: { timeout: Duration.seconds(seconds) } };
      });
    expect(withParameter).toThrow('stepsFunction.timeout cannot be a token');
  });
});

test('steps may use their own deployment without a circular dependency', () => {
  const { stack, offers } = offerStack();
  offers.grantStart(offers.stepsFunction);
  offers.eventQueue.grantSendMessages(offers.stepsFunction);
  offers.stepsFunction.addEnvironment('OWN_API', offers.url);

  // Throws on a cycle.
  const template = Template.fromStack(stack);
  expect(JSON.stringify(named(template, 'AWS::IAM::Policy', 'OffersSteps'))).toContain('execute-api:Invoke');
});

test('two constructs in a stack have metrics and outputs of their own', () => {
  const { stack } = emptyStack();
  const first = new DeferredChoice(stack, 'Offers', OFFER);
  const second = new DeferredChoice(new Construct(stack, 'Köln'), 'Offers', OFFER);
  new CfnOutput(stack, 'ApiUrl', { value: 'unrelated', description: 'The shop' });

  const outputs = Object.entries(Template.fromStack(stack).findOutputs('*'));
  const found = deploymentsIn(outputs.map(([key, { Description }]) => ({ Description, OutputValue: key })));

  const keys = (prefix: string) => Object.fromEntries(OUTPUT_NAMES.map((name) => [name, prefix + name]));
  expect(Object.fromEntries(found)).toEqual({
    Offers: keys('Offers'),
    'K%C3%B6ln/Offers': keys('KC3B6lnOffers'),
  });
  expect(first.metricWaitTime('offer').dimensions).not.toEqual(second.metricWaitTime('offer').dimensions);
});
