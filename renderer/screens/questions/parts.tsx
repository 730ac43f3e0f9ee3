import type { ReactElement } from 'react';
import { PUBLIC_MEANS } from '../../../shared/presentation/question-words.ts';
import { type Choice, Segmented } from '../../components/Fields.tsx';
import { useHasRole } from '../../state/api.ts';

/** The page's, since a browser may be far from the workspace's machine. */
export function timeZone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone;
}

const PRIVACY: Choice<boolean>[] = [
  [true, 'Private'],
  [false, 'Public'],
];

export function PrivacyChoice(props: { value: boolean; onChange: (isPrivate: boolean) => void }): ReactElement {
  const kept = useHasRole('owner')
    ? 'Its text goes only to models that you ask about it.'
    : 'Only you and the workspace’s owners see it.';
  return (
    <div className="row">
      <Segmented label="Privacy" choices={PRIVACY} {...props} />
      <span className="grow muted small">{props.value ? kept : `Its text may reach ${PUBLIC_MEANS}.`}</span>
    </div>
  );
}
