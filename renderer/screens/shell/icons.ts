import {
  CalendarClock,
  ChartLine,
  ChartScatter,
  FlaskConical,
  Globe,
  ListChecks,
  type LucideIcon,
  Rows3,
  Scale,
  ScrollText,
  Settings,
  Share2,
  Target,
  Trophy,
} from 'lucide-react';
import type { ScreenName } from '../../../shared/presentation/screens.ts';

export const SCREEN_ICONS: Record<ScreenName, LucideIcon> = {
  events: Rows3,
  markets: Globe,
  arenas: CalendarClock,
  challenges: Target,
  runs: ListChecks,
  leaderboard: Trophy,
  compare: Scale,
  calibration: ChartScatter,
  analysis: ChartLine,
  claims: ScrollText,
  studies: FlaskConical,
  sharing: Share2,
  settings: Settings,
};
