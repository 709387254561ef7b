// The span of time that the charts show, and moving through it. A run and its baseline share it.
/* global data, allTrees, isBaseline, pointOf, state, change */
/* exported chartedRuns, durationOf, spanOf, visiblePoints, zoomTime, zoomBetween, openTree,
   stepTree */

const chartedRuns = [data.baseline ?? [], data.run].flat().filter((run) => run.hasTimeline);

/** @param {Run} run */
function durationOf({ points }) {
  return points[points.length - 1].time;
}

/**
 * The times at the ends of a run's chart.
 * @param {Run} run
 * @returns {[number, number]}
 */
function spanOf(run) {
  const alike = chartedRuns.filter(({ clock }) => clock.kind === run.clock.kind);
  const duration = Math.max(...alike.map(durationOf));
  const follows = state.time && alike.includes(data.run) && state.time[0] < duration;
  return follows && state.time ? state.time : [0, duration];
}

/**
 * Those in the span of a run's chart, and one beyond each end for the lines to go to.
 * @param {Run} run
 */
function visiblePoints(run, points = run.points) {
  const [from, to] = spanOf(run);
  return points.filter(
    (point, at) => (points[at + 1] ?? point).time >= from && (points[at - 1] ?? point).time <= to,
  );
}

/**
 * A part of the run that is so long, and starts as near to that time as it can.
 * @param {number} start
 * @param {number} length
 * @returns {State["time"]}
 */
function timeFrom(start, length) {
  const duration = Math.max(...chartedRuns.map(durationOf));
  start = Math.round(Math.max(0, Math.min(start, duration - length)));
  return length < duration ? [start, start + length] : null;
}

/**
 * @param {Tree | undefined} tree
 * @returns {number} NaN if it has no place on the run's time axis.
 */
function timeOf(tree) {
  const isAlike = data.baseline?.hasTimeline && data.baseline.clock.kind === data.run.clock.kind;
  return tree && (isAlike || !isBaseline(tree)) ? pointOf(tree).time : NaN;
}

/**
 * The open snapshot stays where it is on the chart; if it is not there, the middle does.
 * @param {number} factor
 */
function zoomTime(factor) {
  if (!data.run.hasTimeline) return;
  const [from, to] = spanOf(data.run);
  const open = timeOf(allTrees[state.tree]);
  const fixed = open >= from && open <= to ? open : (from + to) / 2;
  const length = Math.ceil((to - from) * factor);
  change({ time: timeFrom(fixed - (fixed - from) * factor, length) }, "time");
}

/**
 * The changes that open a tree. A chart that is zoomed in moves as far as it must to show it.
 * @param {number} tree
 * @returns {Partial<State>}
 */
function openTree(tree) {
  const time = timeOf(allTrees[tree]);
  const [from, to] = state.time ?? [];
  if (from === undefined || to === undefined || !(time < from || time > to)) return { tree };
  const length = to - from;
  return { tree, time: timeFrom(time - length * (time < from ? 0.1 : 0.9), length) };
}

/**
 * If the chart is zoomed in between two trees, those are the previous and the next.
 * @param {1 | -1} step
 */
function stepTree(step) {
  const open = timeOf(allTrees[state.tree]);
  const [from, to] = state.time ?? [open, open];
  const ahead = data.run.trees.filter((each) =>
    step > 0 ? timeOf(each) >= from : timeOf(each) <= to,
  );
  const next = open < from || open > to ? ahead.at(step > 0 ? 0 : -1) : allTrees[state.tree + step];
  if (next) change(openTree(allTrees.indexOf(next)), "step");
}

/**
 * If the open snapshot is not in that time, the largest one that is takes its place.
 * @param {number} from
 * @param {number} to
 */
function zoomBetween(from, to) {
  /** @param {Tree} tree */
  const isInside = (tree) => timeOf(tree) >= from && timeOf(tree) <= to;
  const open = allTrees[state.tree];
  const [largest = open] = data.run.trees.filter(isInside).sort((a, b) => b.bytes - a.bytes);
  change({ time: [from, to], tree: allTrees.indexOf(isInside(open) ? open : largest) });
}
