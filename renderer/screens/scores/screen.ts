import { Trophy } from 'lucide-react';
import type { Screen } from '../../components/Screen.tsx';

const tabs = {
  leaderboard: 'Leaderboard',
  compare: 'Compare',
  calibration: 'Calibration',
  horizon: 'Horizon',
  category: 'Category',
  time: 'Over time',
  conservatism: 'Conservatism',
  consistency: 'Consistency',
  returns: 'Returns',
  skill: 'Skill',
};

export const scores: Screen<'scores', keyof typeof tabs> = {
  id: 'scores',
  title: 'Scores',
  place: { icon: Trophy, letter: 'L' },
  tabs,
  openTo: { role: 'reader' },
  load: async () => (await import('./ScoresScreen.tsx')).ScoresScreen,
};
