import { feedKeyView } from '../../../shared/contract/challenges.ts';
import { describeRule } from '../../../shared/shapes/wording.ts';
import { orderFor } from '../../forecasting/challenges/ask.ts';
import { estimateInquiries, startInquiries } from '../../forecasting/jobs/inquiries.ts';
import { markSeen } from '../../ledger/seen.ts';
import { readSetting } from '../../ledger/settings.ts';
import { cancelByHand, settleByHand } from '../../questions/challenges/by-hand.ts';
import { freeze, publishChallenge } from '../../questions/challenges/publish.ts';
import { listChallenges, readChallenge, readEvidence } from '../../questions/challenges/read.ts';
import { readResults } from '../../questions/challenges/records.ts';
import { configureChallenges, draftOf, listTemplates } from '../../questions/challenges/recurring.ts';
import { CHALLENGE_SETTINGS } from '../../questions/challenges/settings.ts';
import { settleByRule, settleDue } from '../../questions/challenges/settle.ts';
import { findChallenge } from '../../questions/challenges/store.ts';
import { submit } from '../../questions/challenges/submit.ts';
import { OWNER } from '../../questions/challenges/visibility.ts';
import { describeFeedKey, storeFeedKey } from '../../questions/feeds/keys.ts';
import { procedure } from '../procedure.ts';

const api = procedure.challenges;

export const challenges = {
  list: api.list.handler(({ context, input }) => listChallenges(context.deps.ledger, input)),
  get: api.get.handler(({ context, input }) => readChallenge(context.deps.ledger, input.id, OWNER)),
  evidence: api.evidence.handler(({ context, input }) => readEvidence(context.deps.ledger, input.id)),
  records: api.records.handler(({ context: { host, deps } }) => host.runTask(deps, 'trackRecords', null)),
  results: api.results.handler(({ context, input }) => readResults(context.deps.ledger, input)),
  templates: api.templates.handler(({ context }) => listTemplates(context.deps)),
  preview: api.preview.handler(({ context: { deps }, input }) => {
    const terms = freeze(deps, draftOf(deps, input).draft);
    return { title: terms.title, ruleInWords: describeRule(terms) };
  }),
  publish: api.publish.handler(async ({ context: { deps }, input }) => {
    const { draft, template } = draftOf(deps, input);
    return readChallenge(deps.ledger, await publishChallenge(deps, draft, template), OWNER);
  }),
  submit: api.submit.handler(async ({ context: { deps }, input: { name, ...input } }) => {
    return (await submit(deps.ledger, { name, type: 'person' }, input, deps.ledger.stamp())).receipt;
  }),
  unseal: api.unseal.handler(({ context: { deps }, input }) =>
    markSeen(deps.ledger, [findChallenge(deps.ledger.db, input.id).key]),
  ),
  estimate: api.estimate.handler(({ context: { deps }, input }) =>
    estimateInquiries(deps, orderFor(deps.ledger, input)),
  ),
  ask: api.ask.handler(({ context: { deps }, input }) => startInquiries(deps, orderFor(deps.ledger, input))),
  settle: api.settle.handler(async ({ context: { deps }, input, signal }) => {
    await settleByRule(deps, findChallenge(deps.ledger.db, input.id), signal);
    return readChallenge(deps.ledger, input.id, OWNER);
  }),
  settleDue: api.settleDue.handler(({ context, signal }) => settleDue(context.deps, { signal, isForced: true })),
  settleByHand: api.settleByHand.handler(async ({ context: { deps }, input }) => {
    await settleByHand(deps.ledger, input);
    return readChallenge(deps.ledger, input.id, OWNER);
  }),
  cancel: api.cancel.handler(async ({ context: { deps }, input }) => {
    await cancelByHand(deps, input.id, input.reason);
    return readChallenge(deps.ledger, input.id, OWNER);
  }),
  settings: api.settings.handler(({ context: { deps } }) => ({
    ...readSetting(deps.ledger.db, CHALLENGE_SETTINGS),
    keys: feedKeyView.shape.feed.options.map((feed) => describeFeedKey(deps, feed)),
  })),
  configure: api.configure.handler(({ context, input }) => configureChallenges(context.deps.ledger, input)),
  setKey: api.setKey.handler(({ context, input }) => storeFeedKey(context.deps, input.feed, input.key)),
};
