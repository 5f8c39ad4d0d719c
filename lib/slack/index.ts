export { type SlackMessageOptions, type SlackMessageStep, slackMessage } from './slack-message.ts';
