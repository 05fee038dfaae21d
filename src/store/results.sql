-- The view `results`. PostgreSQL can replace it under other views only if new columns come last.
SELECT t.run, r.name AS experiment, t.trial, g.name AS terrain, t.trip, t.party,
    p.robot, p.algorithm, p.swept, p.capacity_wh,
    t.from_col, t.from_row, t.to_col, t.to_row, t.from_node, t.to_node, t.span_m, t.algorithm_used,
    t.outcome, t.proved, t.cause, t.reason, t.stopped_col, t.stopped_row,
    t.distance_m, t.time_s, t.energy_wh, t.ascent_m, t.min_stamina_wh, t.stops,
    t.cost, t.published_length, t.matches_published,
    t.optimality_gap, t.needs_capacity_wh, t.drives, t.survived,
    t.replans, t.turned_back, t.informed_outcome, t.excess, t.expanded, t.plan_ms,
    t.energy_upper_wh, t.penalty
FROM trials t
JOIN runs r ON r.run = t.run
JOIN terrains g ON g.run = t.run AND g.terrain = t.terrain
JOIN parties p ON p.run = t.run AND p.party = t.party;
