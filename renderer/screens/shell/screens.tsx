import {
  CalendarClock,
  ChartLine,
  ChartScatter,
  FlaskConical,
  Globe,
  ListChecks,
  type LucideIcon,
  Rows3,
  ScrollText,
  Scale,
  Settings,
  Share2,
  Target,
  Trophy,
} from 'lucide-react';
import type { ReactElement } from 'react';
import type { Route } from '../../state/navigation.ts';
import { AnalysisScreen } from '../analysis/AnalysisScreen.tsx';
import { ArenasScreen } from '../arenas/ArenasScreen.tsx';
import { CalibrationScreen } from '../calibration/CalibrationScreen.tsx';
import { CompareScreen } from '../compare/CompareScreen.tsx';
import { ClaimsScreen } from '../claims/ClaimsScreen.tsx';
import { ChallengesScreen } from '../challenges/ChallengesScreen.tsx';
import { EventScreen } from '../event/EventScreen.tsx';
import { EventsScreen } from '../events/EventsScreen.tsx';
import { LeaderboardScreen } from '../leaderboard/LeaderboardScreen.tsx';
import { MarketsScreen } from '../markets/MarketsScreen.tsx';
import { RunsScreen } from '../runs/RunsScreen.tsx';
import { SettingsScreen } from '../settings/SettingsScreen.tsx';
import { SharingScreen } from '../sharing/SharingScreen.tsx';
import { StudiesScreen } from '../studies/StudiesScreen.tsx';

export interface Place {
  route: Route;
  title: string;
  icon: LucideIcon;
  group: 'Forecast' | 'Evaluate' | 'Workspace';
}

/** What the sidebar and the command palette offer, in order. */
export const PLACES: Place[] = [
  { route: { screen: 'events' }, title: 'Events', icon: Rows3, group: 'Forecast' },
  { route: { screen: 'markets' }, title: 'Markets', icon: Globe, group: 'Forecast' },
  { route: { screen: 'arenas' }, title: 'Arenas', icon: CalendarClock, group: 'Forecast' },
  { route: { screen: 'challenges' }, title: 'Challenges', icon: Target, group: 'Forecast' },
  { route: { screen: 'runs' }, title: 'Runs', icon: ListChecks, group: 'Forecast' },
  { route: { screen: 'leaderboard' }, title: 'Leaderboard', icon: Trophy, group: 'Evaluate' },
  { route: { screen: 'compare' }, title: 'Compare', icon: Scale, group: 'Evaluate' },
  { route: { screen: 'calibration' }, title: 'Calibration', icon: ChartScatter, group: 'Evaluate' },
  { route: { screen: 'analysis' }, title: 'Analysis', icon: ChartLine, group: 'Evaluate' },
  { route: { screen: 'claims' }, title: 'Claims', icon: ScrollText, group: 'Evaluate' },
  { route: { screen: 'studies' }, title: 'Studies', icon: FlaskConical, group: 'Evaluate' },
  { route: { screen: 'sharing' }, title: 'Sharing', icon: Share2, group: 'Workspace' },
  { route: { screen: 'settings' }, title: 'Settings', icon: Settings, group: 'Workspace' },
];

export function Screen({ route }: { route: Route }): ReactElement {
  switch (route.screen) {
    case 'events':
      return <EventsScreen />;
    case 'event':
      return <EventScreen eventKey={route.event} />;
    case 'markets':
      return <MarketsScreen tab={route.tab} />;
    case 'arenas':
      return <ArenasScreen arena={route.arena} />;
    case 'studies':
      return <StudiesScreen chosen={route.study} />;
    case 'challenges':
      return <ChallengesScreen tab={route.tab} challenge={route.challenge} />;
    case 'runs':
      return <RunsScreen chosen={route.run} />;
    case 'leaderboard':
      return <LeaderboardScreen />;
    case 'compare':
      return <CompareScreen asked={route.pair} />;
    case 'analysis':
      return <AnalysisScreen tab={route.tab} />;
    case 'calibration':
      return <CalibrationScreen />;
    case 'claims':
      return <ClaimsScreen tab={route.tab} />;
    case 'sharing':
      return <SharingScreen tab={route.tab} />;
    case 'settings':
      return <SettingsScreen tab={route.tab} />;
  }
}
