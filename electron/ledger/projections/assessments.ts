import { required } from '../../../shared/errors.ts';
import type { Entry } from '../../../shared/model/entry.ts';
import { referTo, referToVersion, type Target } from './target.ts';

export function projectAssessment(target: Target, { seq, body }: Entry<'assessment'>): void {
  const { db } = target;
  const forecast = body.type === 'judge' ? referTo(target, body.forecast, 'forecast') : null;
  const { event } =
    body.type === 'recall'
      ? referToVersion(target, body.question)
      : required(db.get<{ event: number }>('SELECT event FROM forecasts WHERE seq = ?', forecast), 'forecast');
  const assessor = referTo(target, body.assessor, 'forecaster');
  db.run('INSERT INTO assessments VALUES (?, ?, ?, ?)', seq, assessor, event, forecast);
}
