import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

export const DRAWS = 1000;

const TRIOS = 4;
const BLOCK = 3 * TRIOS;

/**
 * The draws, as twelve neighbouring clusters see them. A thousand draws pick a trio of clusters in only a hundred or
 * so ways, so a column's part is worked out once for each way and then looked up, which is several times as fast.
 */
export interface Block {
  /** For each trio, how often each of its clusters is picked, way after way. */
  ways: Uint8Array[];
  /** Draw after draw, the way in which it picks each trio. Ways are numbered through the whole block. */
  waysOfDraws: Uint16Array;
}

/** How often one draw picks each cluster, filled up to whole blocks. */
function drawWeights(clusters: number, generator: ReturnType<typeof xoroshiro128plus>): Uint8Array {
  const weights = new Uint8Array(Math.ceil(clusters / BLOCK) * BLOCK);
  for (let pick = 0; pick < clusters; pick++) {
    const at = uniformInt(generator, 0, clusters - 1);
    weights[at] = (weights[at] ?? 0) + 1;
  }
  return weights;
}

function blockOf(draws: Uint8Array[], start: number): Block {
  const waysOfDraws = new Uint16Array(DRAWS * TRIOS);
  let count = 0;
  const ways = Array.from({ length: TRIOS }, (_, trio) => {
    const numbers = new Map<number, number>();
    const own: number[] = [];
    const at = start + 3 * trio;
    let draw = 0;
    for (const weights of draws) {
      const first = weights[at] ?? 0;
      const second = weights[at + 1] ?? 0;
      const third = weights[at + 2] ?? 0;
      const key = (first << 16) | (second << 8) | third;
      let way = numbers.get(key);
      if (way === undefined) {
        numbers.set(key, (way = count++));
        own.push(first, second, third);
      }
      waysOfDraws[draw++ * TRIOS + trio] = way;
    }
    return Uint8Array.from(own);
  });
  return { ways, waysOfDraws };
}

/** Picks as many clusters as there are, with replacement, in each draw. */
export function drawClusters(clusters: number, seed: number): Block[] {
  const generator = xoroshiro128plus(seed);
  // The first draws of a small seed are far from uniform.
  generator.jump();
  const draws = Array.from({ length: DRAWS }, () => drawWeights(clusters, generator));
  return Array.from({ length: Math.ceil(clusters / BLOCK) }, (_, at) => blockOf(draws, at * BLOCK));
}

/** For each draw, the sum of its picks' values. */
export function totalsByDraw(blocks: Block[], column: Float64Array): Float64Array {
  const values = new Float64Array(blocks.length * BLOCK);
  values.set(column);
  const totals = new Float64Array(DRAWS);
  const parts = new Float64Array(DRAWS * TRIOS);
  let cluster = 0;
  for (const { ways, waysOfDraws } of blocks) {
    let way = 0;
    for (const picks of ways) {
      const first = values[cluster++] ?? 0;
      const second = values[cluster++] ?? 0;
      const third = values[cluster++] ?? 0;
      for (let at = 0; at < picks.length; at += 3) {
        parts[way++] = (picks[at] ?? 0) * first + (picks[at + 1] ?? 0) * second + (picks[at + 2] ?? 0) * third;
      }
    }
    addParts(totals, parts, waysOfDraws);
  }
  return totals;
}

function addParts(totals: Float64Array, parts: Float64Array, ways: Uint16Array): void {
  for (let draw = 0, at = 0; draw < DRAWS; draw++, at += TRIOS) {
    const left = (parts[ways[at] ?? 0] ?? 0) + (parts[ways[at + 1] ?? 0] ?? 0);
    const right = (parts[ways[at + 2] ?? 0] ?? 0) + (parts[ways[at + 3] ?? 0] ?? 0);
    totals[draw] = (totals[draw] ?? 0) + left + right;
  }
}
