import type { ReactElement, ReactNode } from 'react';
import { Page, Panel } from '../../components/Layout.tsx';
import { type ScreenProps, ScreenTabs } from '../../components/Screen.tsx';
import { TrackRecords } from '../challenges/TrackRecords.tsx';
import { BreakdownTab } from './analysis/BreakdownTab.tsx';
import { ConservatismTab } from './analysis/ConservatismTab.tsx';
import { ConsistencyTab } from './analysis/ConsistencyTab.tsx';
import { ReturnsTab } from './analysis/ReturnsTab.tsx';
import { SkillTab } from './analysis/SkillTab.tsx';
import { Calibration } from './calibration/Calibration.tsx';
import { Compare } from './compare/Compare.tsx';
import { Leaderboard } from './leaderboard/Leaderboard.tsx';
import { ScoreFilters } from './ScoreFilters.tsx';

function analysis(content: ReactNode): ReactElement {
  return (
    <Panel about="Where the scores come from. Click a point or a line of a table for its forecasts.">{content}</Panel>
  );
}

export function ScoresScreen(props: ScreenProps): ReactElement {
  const { tab, id, versus } = props.route;
  const isUnfiltered = tab === 'records';
  return (
    <Page title="Scores">
      <div className={isUnfiltered ? 'outdated' : undefined} inert={isUnfiltered}>
        <ScoreFilters />
      </div>
      <ScreenTabs<'scores'>
        {...props}
        panels={{
          leaderboard: <Leaderboard />,
          compare: <Compare asked={id && versus ? [id, versus] : undefined} />,
          calibration: <Calibration />,
          horizon: analysis(<BreakdownTab by="horizon" />),
          category: analysis(<BreakdownTab by="category" />),
          time: analysis(<BreakdownTab by="time" />),
          conservatism: analysis(<ConservatismTab />),
          consistency: analysis(<ConsistencyTab />),
          returns: analysis(<ReturnsTab />),
          skill: analysis(<SkillTab />),
          records: (
            <Panel about="Every settled challenge. The filters above do not apply here.">
              <TrackRecords />
            </Panel>
          ),
        }}
      />
    </Page>
  );
}
