import type { Attempt } from '../../shared/model/attempt.ts';
import type { Stamp } from '../../shared/model/common.ts';
import { required } from '../../shared/model/errors.ts';
import { HOUR, toInstant } from '../../shared/model/time.ts';
import { readRound } from '../ledger/entries.ts';
import type { Transaction } from '../ledger/ledger.ts';
import { AGENT, type Member, MODEL } from './cast.ts';
import { type Question, rationaleOn, sourcesOn } from './entries.ts';
import { type Random, simulateBelief } from './world.ts';

export interface Job {
  event: Question;
  /** The id of the round's entry. */
  round: string;
  truth: number[];
}

interface Page {
  url: string;
  title: string;
}

interface Recorder {
  /** With notes, the probabilities are a belief on the way. */
  callModel(probabilities: number[], notes?: string): void;
  callTool(tool: string, input: object, found: (Page & { text: string })[]): void;
  answer(probabilities: number[], rationale: string, sources?: Page[]): void;
}

/** Writes a job's calls in a chain, and then its forecast. */
function recorder(tx: Transaction, random: Random, written: Stamp, member: Member, { event, round }: Job): Recorder {
  const asOf = required(readRound(tx, round).body.takenAt, 'time');
  const about = { forecaster: member.entry.id, round };
  const [attempts, steps]: [string[], string[]] = [[], []];
  const put = (value: object): string => tx.putBlob(JSON.stringify(value), 'public');
  const around = (usual: number): number => Math.round(usual * (0.7 + 0.6 * random.uniform()));
  let follows: string | undefined;
  return {
    callModel(probabilities, notes) {
      const belief: Attempt['belief'] = notes ? { probabilities, text: tx.putBlob(notes, 'public') } : undefined;
      follows = tx.append('attempt', {
        ...about,
        purpose: 'forecast',
        mode: 'both',
        follows,
        request: put({ simulated: 'No model was called.', question: event.title }),
        reply: put({ simulated: 'No model was called.', probabilities }),
        inputTokens: around(900 * (attempts.length + 1)),
        outputTokens: around(220),
        costUsd: 0,
        latencyMs: around(2400),
        belief,
        written,
      }).id;
      attempts.push(follows);
    },
    callTool(tool, input, found) {
      const seenAt = toInstant(Date.parse(asOf) - HOUR);
      const pages = found.map(
        ({ text, ...page }) =>
          tx.append('page', { ...page, text: tx.putBlob(text, 'public'), seenAt, via: 'Simulator' }).id,
      );
      const call = { tool, asOf, input: put(input), output: put({ results: found }), pages };
      follows = tx.append('step', { ...about, ...call, follows, costUsd: 0, latencyMs: around(700), written }).id;
      steps.push(follows);
    },
    answer(probabilities, rationale, sources) {
      const notes = { rationale: tx.putBlob(rationale, 'public'), sources, attempts, steps: sources && steps };
      tx.append('forecast', { ...about, probabilities, mode: 'both', statedAt: asOf, ...notes });
    },
  };
}

export function askModel(tx: Transaction, random: Random, written: Stamp, job: Job): void {
  const record = recorder(tx, random, written, MODEL, job);
  const probabilities = simulateBelief(random, job.event.structure, job.truth, MODEL);
  record.callModel(probabilities);
  record.answer(probabilities, `This forecaster is simulated. ${MODEL.manner}`);
}

export function askAgent(tx: Transaction, random: Random, written: Stamp, job: Job): void {
  const { event, truth } = job;
  const record = recorder(tx, random, written, AGENT, job);
  const believe = (noise: number): number[] => simulateBelief(random, event.structure, truth, { ...AGENT, noise });
  const sources = sourcesOn(event);
  const history = { ...sources.record, url: `https://gazette.example/${event.id}` };
  const news = { ...sources.news, url: `https://wire.example/${event.id}` };
  record.callModel(believe(1.5), 'Open questions:\n- How have past cases gone?\n- What has changed lately?');
  record.callTool('search', { query: event.title }, [history, news]);
  record.callModel(
    believe(0.7),
    'Evidence:\n- The Gazette has a record of past cases\nOpen questions:\n- What does the Wire report in full?',
  );
  record.callTool('read', { url: news.url }, [news]);
  const probabilities = believe(AGENT.noise);
  record.callModel(
    probabilities,
    'Evidence:\n- The Gazette has a record of past cases\n- The Wire has the latest signs',
  );
  const cited = [history, news].map(({ url, title }) => ({ url, title }));
  record.answer(probabilities, rationaleOn(event, probabilities, AGENT.manner), cited);
}
