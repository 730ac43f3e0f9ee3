import type { ReactElement } from 'react';
import type { StudyEstimate } from '../../../../shared/contract/studies.ts';
import { formatCount } from '../../../../shared/model/format.ts';
import { Figures } from '../../../components/Layout.tsx';
import { Notices } from '../../../components/Notice.tsx';
import { Updating } from '../../../components/States.tsx';
import { costFigure } from '../runs/Spending.tsx';

export function Cost({ estimate, isOutdated }: { estimate: StudyEstimate; isOutdated: boolean }): ReactElement {
  const { sampled, calls, alreadyAnswered, costUsd, warnings, problems } = estimate;
  return (
    <Updating isOutdated={isOutdated}>
      <Figures
        items={[
          { name: 'Events', value: formatCount(sampled), note: 'in the sample' },
          {
            name: 'Calls',
            value: formatCount(calls),
            note: alreadyAnswered > 0 && `${formatCount(alreadyAnswered)} already answered`,
          },
          costFigure(costUsd),
        ]}
      />
      <Notices tone="bad" texts={problems} />
      <Notices tone="warn" texts={warnings} />
    </Updating>
  );
}
