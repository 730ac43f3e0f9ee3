import type { ReactElement } from 'react';
import { Page } from '../../components/Layout.tsx';
import { Tabs } from '../../components/Tabs.tsx';
import { useNavigation } from '../../state/navigation.ts';
import { ScoreFilters } from '../scores/ScoreFilters.tsx';
import { BreakdownTab } from './BreakdownTab.tsx';
import { ConservatismTab } from './ConservatismTab.tsx';
import { ConsistencyTab } from './ConsistencyTab.tsx';
import { ReturnsTab } from './ReturnsTab.tsx';
import { SkillTab } from './SkillTab.tsx';

export function AnalysisScreen({ tab = 'horizon' }: { tab: string | undefined }): ReactElement {
  return (
    <Page title="Analysis" about="Where the scores come from. Click a point or a line of a table for its forecasts.">
      <ScoreFilters />
      <Tabs
        label="Analyses"
        selected={tab}
        onChange={(id) => useNavigation.getState().replace({ screen: 'analysis', tab: id })}
        tabs={[
          { id: 'horizon', title: 'Horizon', content: <BreakdownTab by="horizon" /> },
          { id: 'category', title: 'Category', content: <BreakdownTab by="category" /> },
          { id: 'time', title: 'Over time', content: <BreakdownTab by="time" /> },
          { id: 'conservatism', title: 'Conservatism', content: <ConservatismTab /> },
          { id: 'consistency', title: 'Consistency', content: <ConsistencyTab /> },
          { id: 'returns', title: 'Returns', content: <ReturnsTab /> },
          { id: 'skill', title: 'Skill', content: <SkillTab /> },
        ]}
      />
    </Page>
  );
}
