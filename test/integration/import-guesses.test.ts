import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { csv, hurried } from '../support/hurried.ts';
import { importingWorkspace, saved } from '../support/imports.ts';

/** More rows of one kind than a preview reads, and then two of another. */
const sorted = (header: string, first: string, last: string) => [
  header,
  ...Array.from({ length: 212 }, (_, row) => `q${row},${row < 210 ? first : last}`),
];

describe('a guess that would change a score', () => {
  test.each<[string, string[], string, object]>([
    [
      'a confidence in NO',
      ['question,prediction,confidence,outcome', 'a,no,90,0', 'b,yes,80,1'],
      '--map probability=confidence --map side=prediction',
      { file: [0.025, 2] },
    ],
    [
      'a NO that was right',
      ['question,answer,probability,result', 'a,no,0.9,right', 'b,yes,0.8,right'],
      '--map side=answer',
      { file: [0.025, 2] },
    ],
    [
      'a label beside the chance of YES',
      ['question,prediction,probability,outcome', 'a,0,0.1,0', 'b,1,0.8,1'],
      '',
      { file: [0.025, 2] },
    ],
    [
      'statements called predictions',
      ['Prediction,Confidence,Outcome', 'It snows,90%,Right', 'It hails,20%,Wrong'],
      '--map probability=Confidence --map event=Prediction',
      { file: [0.025, 2] },
    ],
    [
      'people under another header',
      ['event,participant,p,outcome', 'a,x,0.9,1', 'b,y,0.2,0'],
      '--map forecaster=participant',
      { x: [0.01, 1], y: [0.04, 1] },
    ],
    [
      'people under any header',
      ['event,desk,p,outcome', 'a,x,0.9,1', 'a,y,0.8,1'],
      '--map forecaster=desk',
      { x: [0.01, 1], y: [0.04, 1] },
    ],
    [
      'one model of two agents',
      ['event,model,agent,p,outcome', 'a,m,x,0.9,1', 'b,m,y,0.2,0'],
      '--map forecaster=model+agent',
      { 'm · x': [0.01, 1], 'm · y': [0.04, 1] },
    ],
    [
      'options under any header',
      ['event,colour,p,outcome', 'a,red,0.7,red', 'a,blue,0.3,red'],
      '--map market=colour',
      { file: [0.09, 1] },
    ],
    [
      'a crowd beside row numbers and scores',
      ['row,event,p,outcome,brier', '1,a,0.9,1,0.01', '2,a,0.7,1,0.09'],
      '--crowd',
      { 'file (unnamed members)': [0.05, 1] },
    ],
    [
      'outcomes under another header',
      ['event,p,label', 'a,0.9,1', 'b,0.2,0'],
      '--map outcome=label',
      { file: [0.025, 2] },
    ],
    [
      'a date that makes a forecast late',
      ['event,p,date,close_time,outcome', 'a,0.9,2026-01-01,2026-01-05,1', 'b,1,2026-01-09,2026-01-05,1'],
      '--map forecast_time=date',
      { file: [0.01, 1] },
    ],
    [
      'a column of prices',
      ['event,outcome,x_prob,y_prob,market,brier', 'a,1,0.9,0.8,0.5,0.01'],
      '--map probability=x_prob+y_prob',
      { x: [0.01, 1], y: [0.04, 1], market: [0.25, 1] },
    ],
    [
      'a column for each market',
      ['event,p_home,p_away,result', 'a,0.7,0.3,home'],
      '--map probability=p_home+p_away --columns-are markets',
      { file: [0.09, 1] },
    ],
    [
      'a column for each question',
      ['Name,Will it snow?,Will it hail?,Age', 'x,90,20,31', 'y,80,,45', 'Outcome,1,0,'],
      '--map probability=Will it snow?+Will it hail? --map forecaster=Name --columns-are events',
      { x: [0.025, 2], y: [0.04, 1] },
    ],
    [
      'a 1 among percentages',
      ['event,outcome,x_prob,y_prob', 'a,0,20,1'],
      '--map probability=x_prob+y_prob --unit probability=percent',
      { x: [0.04, 1], y: [0.0001, 1] },
    ],
    ['markets called Yes and No', ['event,option,p,outcome', 'a,Yes,0.3,No', 'a,No,0.7,No'], '', { file: [0.09, 1] }],
    [
      'a winner called None',
      ['event,option,p,outcome', 'a,x,0.3,None', 'a,None,0.7,None', 'b,x,0.7,x', 'b,y,0.3,x'],
      '',
      { file: [0.09, 2] },
    ],
    [
      'a model that gave no answer',
      ['event,model,p,outcome', 'a,x,0.9,1', 'b,x,,0'],
      '--allow-unanswered',
      { x: [0.01, 1] },
    ],
    [
      'a value among measurements',
      ['ifp_id,user_id,value,viewtime,outcome', '1,7,0.9,12.5,1'],
      '--map probability=value',
      { 7: [0.01, 1] },
    ],
    [
      'an outcome for each market',
      ['race,Red_Prob,Blue_Prob,Blue_Won,Red_Won', 'a,0.7,0.3,0,1'],
      '--map probability=Red_Prob+Blue_Prob --map outcome=Red_Won+Blue_Won --map event=race --columns-are markets',
      { file: [0.09, 1] },
    ],
    [
      'an order of dates that another column shows',
      ['event,p,timestamp,close_time,asked,outcome', 'a,0.9,1/2/25,2025-01-20,12/30/24,1'],
      '',
      { file: [0.01, 1] },
    ],
    [
      'games with a winner',
      ['event,away,home,home_prob,winner', 'a,Owls,Foxes,0.9,Foxes', 'b,Owls,Hares,0.2,Owls'],
      '--map probability=home_prob --map market=home --map outcome=winner',
      { file: [0.025, 2] },
    ],
    ['picks that lost', ['event,option,p,winner', 'a,x,0.9,x', 'b,x,0.2,z'], '', { file: [0.025, 2] }],
    [
      'dates and units at once',
      ['event,p (%),timestamp,outcome', 'a,0.9,03/04/2025,1', 'b,0.2,03/05/2025,0'],
      '--unit probability=fraction --date-order mdy',
      { file: [0.025, 2] },
    ],
    [
      'sources that answer at their own times',
      ['event,source,timestamp,p,outcome', 'a,x,2026-01-01,0.9,1', 'a,y,2026-01-02,0.2,1'],
      '--map forecaster=source',
      { x: [0.01, 1], y: [0.64, 1] },
    ],
    [
      "one model's prompts at their own times",
      ['event,model,prompt,timestamp,p,outcome', 'a,m,x,2026-01-01,0.9,1', 'a,m,y,2026-01-02,0.2,1'],
      '--map forecaster=model+prompt',
      { 'm · x': [0.01, 1], 'm · y': [0.64, 1] },
    ],
    [
      'teams that meet in two years',
      ['year,home,away,home_prob,home_win', '2024,Owls,Foxes,0.9,1', '2025,Owls,Foxes,0.8,1', '2025,Hares,Owls,0.2,0'],
      '--map probability=home_prob --map event=year+home+away --map outcome=home_win',
      { file: [0.03, 3] },
    ],
    [
      "games beside their league's id and their score",
      ['league_id,home,away,p,score,outcome', '7,Owls,Foxes,0.9,2-0,1', '8,Hares,Owls,0.2,0-1,0'],
      '--map event=home+away',
      { file: [0.025, 2] },
    ],
    [
      'versions of an election model',
      [
        'state,forecast_type,party,probwin,probwin_outcome',
        'North,lite,A,0.9,1',
        'North,lite,B,0.1,0',
        'North,full,A,0.8,1',
        'North,full,B,0.2,0',
        'South,lite,A,0.2,0',
        'South,lite,B,0.8,1',
      ],
      '--map probability=probwin --map event=state --map forecaster=forecast_type --map outcome=probwin_outcome --map market=party',
      { lite: [0.025, 2], full: [0.04, 1] },
    ],
    [
      'two models that each give both sides',
      ['event,x_prob1,x_prob2,y_prob1,y_prob2,outcome', 'a,0.9,0.1,0.8,0.2,1'],
      '--map probability=x_prob1+y_prob1',
      { x_prob1: [0.01, 1], y_prob1: [0.04, 1] },
    ],
    [
      'outcomes only in the last rows',
      sorted('event,p,label', '0.9,', '0.8,1'),
      '--map outcome=label',
      { file: [0.04, 2] },
    ],
    [
      'a forecaster only in the last rows',
      sorted('event,outcome,x,y', '1,0.9,', '1,0.9,0.8'),
      '--map probability=x+y',
      { x: [0.01, 212], y: [0.04, 2] },
    ],
    [
      'a second agent only in the last rows',
      sorted('event,model,agent,p,outcome', 'm,x,0.9,1', 'm,y,0.8,1'),
      '--map forecaster=model+agent',
      { 'm · x': [0.01, 210], 'm · y': [0.04, 2] },
    ],
    [
      'a deadline only in the last rows',
      sorted('event,p,outcome,timestamp,deadline', '0.9,1,2026-02-01,', '1,1,2026-02-01,2026-01-01'),
      '',
      { file: [0.01, 210] },
    ],
    ['one author on every row', sorted('event,author,p,outcome', 'x,0.9,1', 'x,0.9,1'), '', { file: [0.01, 212] }],
    [
      'players who meet',
      ['date,player1,player2,p,outcome', '2026-01-01,Ann,Bo,0.9,1', '2026-01-01,Cy,Di,0.2,0'],
      '--map event=player1+player2',
      { file: [0.025, 2] },
    ],
    [
      'players who are asked about',
      ['question,player,p,outcome', 'Will Ann score?,Ann,0.9,1', 'Will Bo score?,Bo,0.2,0'],
      '',
      { file: [0.025, 2] },
    ],
    [
      'bets that were won',
      ['question,outcome,probability,won', 'a,Yes,0.9,1', 'b,No,0.8,1'],
      '--map outcome=won --map side=outcome',
      { file: [0.025, 2] },
    ],
    [
      'bets beside how their markets resolved',
      ['question,outcome,probability,resolved_outcome', 'a,Yes,0.9,Yes', 'b,No,0.2,Yes'],
      '--map outcome=resolved_outcome --map side=outcome',
      { file: [0.025, 2] },
    ],
    [
      'answers marked as correct',
      ['question,prediction,confidence,is_correct', 'a,yes,0.9,True', 'b,no,0.8,True'],
      '--map probability=confidence --map side=prediction --map outcome=is_correct',
      { file: [0.025, 2] },
    ],
    [
      'forecasters who happen to add up in pairs',
      ['event,outcome,a,b,c,d', 'x,1,0.9,0.1,0.8,0.2'],
      '--map probability=a+b+c+d',
      { a: [0.01, 1], b: [0.81, 1], c: [0.04, 1], d: [0.64, 1] },
    ],
  ])('%s', async (_, rows, options, expected) => {
    const { take, briers, asked } = hurried();
    await take(csv(...rows));
    expect([asked(), await briers()]).toEqual([options, expected]);
  });

  test.each([
    ['forecasts in words', ['event,likelihood,outcome', 'a,likely,1']],
    ['the probability of NO alone', ['event,prob_no,outcome', 'a,0.1,1']],
    ['a bad row', ['event,p', 'a,0.5', 'b,high']],
    ['one forecaster with two answers', ['event,model,p', 'a,x,0.5', 'a,x,0.6']],
    ['a winner that is no option', ['event,option,p,outcome', 'a,x,0.5,x', 'b,x,0.5,z', 'b,y,0.5,z']],
    ['notes, which name no forecaster', ['event,user,p,note', 'a,x,0.5,cold', 'a,x,0.6,dry', 'b,x,0.5,cold']],
    ['a list of the wrong length', ['event,options,probabilities', 'a,x|y|z,0.5|0.5']],
  ])('nothing is proposed for %s', async (_, rows) => {
    expect(await hurried().attempt(csv(...rows))).toMatchObject({ imported: false, proposals: [] });
  });

  test.each([
    ['windows-1252', 'Müller'],
    ['windows-1252', 'Eleição'],
    ['gb18030', '王小明'],
    ['shift_jis', '山田花子'],
  ])('text in %s far down stops the import at its line, and is read once it is named (%s)', async (encoding, name) => {
    const { preview } = importingWorkspace();
    const bytes = iconv.encode(`event,rationale,p,model\na,${'x'.repeat(70_000)},0.5,${name}`, encoding);
    expect((await preview(bytes)).problems).toMatchObject([
      { message: expect.stringContaining('line 2'), option: 'encoding' },
    ]);
    expect(await preview(bytes, { encoding })).toMatchObject({ problems: [], forecasters: [name] });
  });

  test('a spoiled cell costs no forecaster their column, and a note under the table is no question', async () => {
    const { attempt } = hurried();
    const path = csv('event,outcome,alpha,beta', 'a,1,#DIV/0!,0.4', 'b,0,0.2,0.6', 'c,0,0.1,0.3', 'Source: our lab');
    const [proposal] = (await attempt(path)).proposals;
    expect(proposal!.reads).toMatch(/by alpha, beta; 2 bad rows still/);
    expect((await attempt(path, proposal!.options)).problems).toMatchObject([{ row: 2, column: 'alpha' }, { row: 5 }]);
  });

  test.each([
    ['resolved', 'True', 'False'],
    ['status', 'closed', 'open'],
  ])('an outcome is not scored where "%s" says that the question is open', async (column, closed, open) => {
    const { take, attempt, briers } = hurried();
    const path = csv(`event,p,outcome,${column}`, `a,0.9,1,${closed}`, `b,0.2,0,${closed}`, `c,0.9,0,${open}`);
    expect((await attempt(path)).problems).toMatchObject([{ message: expect.stringContaining(`${column}!=${open}`) }]);
    await take(path, { where: [{ column, value: open, not: true }] });
    expect(await briers()).toEqual({ file: [0.025, 2] });
  });

  test('a row that sums up the others is no event', async () => {
    const { take, attempt, briers } = hurried();
    const path = csv('event,p,outcome', 'a,0.9,1', 'b,0.2,0', 'Total,0.55,1');
    expect((await attempt(path)).problems).toMatchObject([{ row: 4, option: 'skipBadRows' }]);
    await attempt(path, { skipBadRows: true });
    await take(csv('event,option,p,outcome', 'Total,over,0.8,1'), { forecaster: 'x' });
    expect(await briers()).toEqual({ file: [0.025, 2], x: [0.04, 1] });
  });

  test('those who answer within a question are not taken for its author', async () => {
    const { take, briers } = hurried();
    const responses = [
      { user: 'x', actions: { credence: 90 } },
      { user: 'y', actions: { credence: 80 } },
      { user: 'x', actions: { comment: 'Likely' } },
    ];
    await take(saved(JSON.stringify([{ event: 'It snows', outcome: 'right', user: 'x', responses }])));
    expect(await briers()).toEqual({ x: [0.01, 1], y: [0.04, 1] });
  });

  test('outcomes that name a winner never resolve yes/no forecasts, in either order', async () => {
    const files = [csv('event,outcome', 'a,Resolved NO'), csv('event,p', 'a,0.9')];
    for (const [first, second] of [files, files.toReversed()]) {
      const { take, attempt } = hurried();
      await take(first!);
      expect((await attempt(second!)).problems).toMatchObject([
        { message: expect.stringContaining('names none of the markets') },
      ]);
    }
  });
});
