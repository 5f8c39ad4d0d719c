import type { Ignored } from '../../engine/webhooks/receive-webhook.ts';
import type { Components } from '../components.ts';
import { ANY, anyOf, enumOf, type Fields, listOf, objectOf, optional, type Schema, TEXT } from '../schema.ts';
import { FLOW_REF, VERDICT } from '../schemas/common.ts';
import { json, problems, verdictIn } from './answers.ts';
import { type Describe, type Operation, type Parameter, perChoice } from './operation.ts';

const IGNORED: Fields<Ignored> = { verdict: enumOf(['ignored']), reason: optional(TEXT) };

const REPLY: Schema = {
  description: 'What the provider asked for, as when it checks a URL.',
  not: { type: 'object', anyOf: [{ required: ['verdict'] }, { required: ['verdicts'] }] },
};

export const webhook: Describe = perChoice(({ components, choice }) =>
  choice.definition.channels
    .filter((channel) => channel.webhook)
    .map(({ name, retired }) => ({
      summary: `Take a provider's delivery for "${name}"`,
      channel: name,
      deprecated: retired,
      ...delivery(components),
    })),
);

export const routedWebhook: Describe = ({ components, choices }) => {
  const channels = choices.flatMap(({ definition }) => definition.channels);
  const endpoints = new Set(channels.flatMap(({ webhook }) => webhook?.routing?.endpoint ?? []));
  if (endpoints.size === 0) return [];
  const schema = enumOf([...endpoints]);
  const endpoint: Parameter = {
    name: 'endpoint',
    in: 'path',
    description: "The provider's endpoint.",
    schema,
  };
  const summary = "Take a provider's delivery for the flows that it names";
  // The route table has to give this variable another name, for API Gateway's sake.
  return [{ summary, path: '/hooks/{endpoint}', parameters: [endpoint], ...delivery(components) }];
};

function delivery(components: Components): Pick<Operation, 'body' | 'answers'> {
  const each = anyOf(objectOf({ ...FLOW_REF, ...VERDICT }), objectOf({ ...FLOW_REF, ...IGNORED }), REPLY);
  const answer = anyOf(
    verdictIn(components),
    objectOf<Ignored>(IGNORED),
    objectOf({ verdicts: listOf(each) }),
    REPLY,
  );
  return {
    body: { required: true, content: { '*/*': ANY } },
    answers: [
      json(
        200,
        'The delivery is authentic. A Slack modal or legacy button gets an empty body.',
        components.add(['webhook', 'answer'], answer),
      ),
      ...problems(components, 400, 401, 413),
    ],
  };
}
