// Shares a stack's tasks, such as one matrix each, among teams of work-items.
//
// On a GPU a team is a grid of `down` x `across` items of one group, which holds as many teams as
// fit. All tasks have one size, so the teams of a group meet at the same barriers. On a CPU a team
// is one item, which takes several tasks in turn, and its loops along a row vectorise.
#pragma once
#include "linalg/element.cl"

typedef struct {
    long first_group;  // A launch may be one slice of the groups; see watchdog.py.
    long tasks, turns, across, down;
    long size;  // Of a matrix's side.
} Work;

typedef struct {
    long task;
    int is_busy;  // The last group may have teams to spare. They only keep the barriers.
    int slot;     // The team's number in its group.
    int member, members, x, across, y, down;
} Team;

#if CPU_KERNELS

#define TURNS(work) min(work.turns, work.tasks - (long)get_group_id(0) * work.turns)
#define WAIT_FOR_TEAM()
#define RESTRICT restrict

INLINE Team team_of(const Work work, long turn) {
    return (Team){get_group_id(0) * work.turns + turn, 1, 0, 0, 1, 0, 1, 0, 1};
}

#else

#define TURNS(work) 1
#define WAIT_FOR_TEAM() barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE)
#define RESTRICT  // Oclgrind cannot run an inlined function that has it.

INLINE Team team_of(const Work work, long turn) {
    const int across = work.across, down = work.down, members = across * down;
    const int item = get_local_id(0), slot = item / members, member = item % members;
    const long task = (work.first_group + get_group_id(0)) * (GROUP_SIZE / members) + slot;
    return (Team){
        min(task, work.tasks - 1), task < work.tasks, slot, member, members,
        member % across, across, member / across, down};
}

#endif

// Loops over this item's share of first ... end - 1: among the whole team, or one side of it.
#define SHARE(i, first, end, step) \
    for (int i = (first); i < (team.is_busy ? (end) : 0); i += (step))
#define EACH(i, first, end) SHARE(i, (first) + team.member, end, team.members)
#define EACH_ROW(i, first, end) SHARE(i, (first) + team.y, end, team.down)
#define EACH_COLUMN(i, first, end) SHARE(i, (first) + team.x, end, team.across)

INLINE int is_leader(const Team team) { return team.is_busy & (team.member == 0); }

INLINE void subtract_multiple(
    const Team team, __global NUM *RESTRICT row, NUM factor, __global const NUM *RESTRICT other,
    int first, int end
) {
    EACH_COLUMN(j, first, end) row[j] -= FN(multiply)(factor, other[j]);
}
