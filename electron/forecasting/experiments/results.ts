import type { StudyAnswer, StudyAnswersQuery, StudyResults } from '../../../shared/contract/studies.ts';
import { readEntry } from '../../ledger/entries.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { analyseArms } from './arm-results.ts';
import { analyseJudge, analyseRecall } from './assessment-results.ts';
import { type Analysis, categoryOf, corrected } from './measure.ts';
import { readDesign } from './store.ts';

function analyse(ledger: Ledger, name: string): Analysis {
  const design = readDesign(ledger.db, name);
  const { definition } = design;
  if (definition.kind === 'recall') return analyseRecall(ledger, design);
  if (definition.kind === 'judge') return analyseJudge(ledger, design, definition.judge);
  return analyseArms(ledger, design, definition.kind);
}

export function readResults({ ledger }: Dependencies, { name }: { name: string }): StudyResults {
  const { results } = ledger.read(() => analyse(ledger, name));
  return { ...results, differences: corrected(results.differences) };
}

export function listAnswers({ ledger }: Dependencies, query: StudyAnswersQuery): StudyAnswer[] {
  const { name, label, provenance, category, arms } = query;
  return ledger.read((db) =>
    analyse(ledger, name)
      .observations.filter(({ who }) => who.label === label && who.provenance === provenance)
      .filter((one) => (category ?? categoryOf(one)) === categoryOf(one) && (!arms || arms.includes(one.arm ?? '')))
      .sort((a, b) => a.event.title.localeCompare(b.event.title, 'en') || a.event.seq - b.event.seq)
      .map(({ event, arm, result, entry }) => ({
        event: event.key,
        title: event.title,
        arm,
        result,
        attempts: entry === null ? [] : (readEntry(db, entry, 'forecast', 'assessment').body.attempts ?? []),
      })),
  );
}
