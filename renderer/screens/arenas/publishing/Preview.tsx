import { type ReactElement, useEffect, useEffectEvent } from 'react';
import type { SitePreview, SiteSettings } from '../../../../shared/contract/site.ts';
import { previewInWords } from '../../../../shared/presentation/site-words.ts';
import { Button } from '../../../components/Button.tsx';
import { Card } from '../../../components/Layout.tsx';
import { Notice, WorkStatus } from '../../../components/States.tsx';
import { client } from '../../../state/api.ts';
import { type LongWork, useOwnedWork } from '../../../state/long-work.ts';
import { Part, Sentences } from '../../sharing/parts.tsx';
import '../../sharing/sharing.css';

type Previewing = Omit<LongWork<never, SitePreview>, 'start'> & { again: () => void };

/** It has no result until that of these settings has come. */
export function usePreview(settings: Pick<SiteSettings, 'arena' | 'include'>): Previewing {
  const work = useOwnedWork(client.site.preview);
  const again = (): void => work.start(settings);
  const onChange = useEffectEvent(again);
  const chosen = JSON.stringify(settings);
  useEffect(() => onChange(), [chosen]);
  return { ...work, again };
}

export function Preview({ work }: { work: Previewing }): ReactElement {
  const words = work.result && previewInWords(work.result);
  return (
    <Card title="Preview" actions={!work.isRunning && <Button onPress={work.again}>Refresh</Button>}>
      <WorkStatus work={work} />
      {words?.warning && <Notice tone="warn">{words.warning}</Notice>}
      {words && (
        <div className="columns">
          <Part title="Goes in">
            <Sentences lines={words.goesIn} />
          </Part>
          <Part title="Stays out">
            <Sentences lines={words.staysOut} />
          </Part>
        </div>
      )}
    </Card>
  );
}
