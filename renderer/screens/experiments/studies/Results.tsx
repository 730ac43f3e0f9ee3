import { Hourglass } from 'lucide-react';
import { type ReactElement, useMemo, useState } from 'react';
import type { StudyResults } from '../../../../shared/contract/studies.ts';
import { comparesArms } from '../../../../shared/presentation/studies/tables.ts';
import { Segmented } from '../../../components/Fields.tsx';
import { LeftOut } from '../../../components/LeftOut.tsx';
import { Notice } from '../../../components/Notice.tsx';
import { Empty } from '../../../components/States.tsx';
import { AnswersDialog } from './AnswersDialog.tsx';
import { type Behind, differencesSection, scoresSection } from './points.ts';
import { ResultCard } from './ResultCard.tsx';

export function Results({ results }: { results: StudyResults }): ReactElement {
  const { name, kind, excluded } = results;
  const [byCategory, setByCategory] = useState(false);
  const [opened, setOpened] = useState<Behind>();
  const sections = useMemo(
    () => [scoresSection(results), differencesSection(results)].filter(({ points }) => points.length > 0),
    [results],
  );
  return (
    <>
      {sections.length === 0 ? (
        <div className="card">
          <Empty icon={Hourglass} title="No results yet">
            {excluded.unresolved
              ? 'They appear as its events resolve.'
              : 'They appear as the study runs and answers arrive.'}
          </Empty>
        </div>
      ) : (
        <div className="row">
          <Segmented
            label="Breakdown"
            value={byCategory}
            onChange={setByCategory}
            choices={[
              [false, 'All events'],
              [true, 'By category'],
            ]}
          />
        </div>
      )}
      {results.kind === 'judge' && sections.length > 0 && (
        <Notice tone="warn">
          These scores are model-labelled: the opinion of {results.judge} on the reasoning. They enter no leaderboard.
        </Notice>
      )}
      {sections.map((section) => (
        <ResultCard key={section.measures} section={section} byCategory={byCategory} onOpen={setOpened} />
      ))}
      {comparesArms(results) && Object.keys(excluded).length > 0 && <LeftOut excluded={excluded} />}
      {opened && <AnswersDialog name={name} kind={kind} behind={opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}
