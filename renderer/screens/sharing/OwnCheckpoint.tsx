import { type ReactElement, useState } from 'react';
import { parseCheckpoints } from '../../../shared/model/checkpoint.ts';
import { messageOf } from '../../../shared/model/errors.ts';
import { Button } from '../../components/Button.tsx';
import { TextArea } from '../../components/Fields.tsx';
import { Notice } from '../../components/Notice.tsx';

export function OwnCheckpoint({
  isBusy,
  onMatch,
}: {
  isBusy: boolean;
  onMatch: (texts: string[]) => void;
}): ReactElement {
  const [text, setText] = useState('');
  const [fault, setFault] = useState<string>();
  function match(): void {
    try {
      const isGiven = text.trim() !== '';
      if (isGiven) parseCheckpoints(text);
      setFault(undefined);
      onMatch(isGiven ? [text] : []);
    } catch (error) {
      setFault(messageOf(error));
    }
  }
  return (
    <>
      <div className="row">
        <div className="grow">
          <TextArea
            label="A checkpoint that you hold"
            layout="hidden"
            isCode
            rows={2}
            placeholder="Paste a checkpoint that the signer sent you earlier, to learn what existed when you got it"
            value={text}
            onChange={setText}
          />
        </div>
        <Button isDisabled={isBusy} onPress={match}>
          Match
        </Button>
      </div>
      {fault && <Notice tone="bad">{fault}</Notice>}
    </>
  );
}
