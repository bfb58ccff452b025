"""The table of forms. Running, checking, help and completion all read it."""

from __future__ import annotations

from acting.conditions import aggregates, binding, presumptions, solutions
from acting.conditions import builtins as conditions
from acting.executive import controls, mental
from acting.executive.context import ActContext, Steps
from acting.form import Form, Forms, Kind, Slot
from acting.plans import conditions as planning
from kr.matching import substitute
from kr.terms import Term

MENTAL, CONTROL = Kind.MENTAL, Kind.CONTROL
ACT, BELIEF, CONDITION, NAMES = Slot.ACT, Slot.BELIEF, Slot.CONDITION, Slot.NAMES
PROBE, RESULT, TOPIC, VALUE = Slot.PROBE, Slot.RESULT, Slot.TOPIC, Slot.VALUE
PATTERN = Slot.PATTERN


def _explain(context: ActContext, formula: Term, concludes: bool = False) -> None:
    belief = context.value(formula)
    if context.runtime.is_heard("beliefs"):
        from acting.explaining.narrating import conclude, narrate

        (conclude if concludes else narrate)(context.runtime, belief)


def _conclude(context: ActContext, formula: Term) -> None:
    _explain(context, formula, concludes=True)


def _pursue(context: ActContext, goal: Term, manner: Term | None = None) -> Steps:
    from acting.pursuit import Pursuit

    if manner is not None and context.value(manner) != "best":
        raise context.misused("a goal, and perhaps the word best")
    return Pursuit(context, substitute(goal, context.bindings), manner is not None).steps()


# fmt: off
FORMS = Forms.of([
    Form("believe(P)", MENTAL, (BELIEF,), mental.believe,
         "Takes P on, and gives up whatever contradicts it."),
    Form("consider(P, source)", MENTAL, (BELIEF, VALUE), mental.consider,
         "Lets the order decide, so P may lose. The source is optional.", optional=1),
    Form("disbelieve(P)", MENTAL, (VALUE,), mental.disbelieve,
         "Drops the hypothesis P. It stays believed if it follows from others."),
    Form("adopt(policy)", MENTAL, (Slot.POLICY,), mental.adopt, "Starts a policy."),
    Form("unadopt(policy)", MENTAL, (TOPIC,), mental.disbelieve, "Stops a policy."),
    Form("say(x, ...)", MENTAL, (VALUE,), mental.say,
         "Says one line, made of the English of each part.", optional=1, repeats=True),
    Form("remark(x, ...)", MENTAL, (VALUE,), mental.remark,
         "Like say, but a game that narrates only acts leaves it out.",
         optional=1, repeats=True, gives_way=True),
    Form("explain(P)", MENTAL, (VALUE,), _explain,
         "Says why P is believed, or why it was given up."),
    Form("conclude(P)", MENTAL, (VALUE,), _conclude,
         'Remarks "So P", and where reasons are heard gives them in the same line.',
         gives_way=True),

    Form("snsequence(A, ...)", CONTROL, (ACT,), controls.snsequence,
         "Does the acts in order.", optional=1, repeats=True, numbered=True),
    Form("do-all({A, ...})", CONTROL, (ACT,), controls.do_all,
         "Does them all, in any order.", optional=1, repeats=True),
    Form("do-one({A, ...})", CONTROL, (ACT,), controls.do_one,
         "Does any one of them.", optional=1, repeats=True),
    Form("noop()", CONTROL, (), controls.noop, "Does nothing."),
    Form("first(if(C, A), ..., else(B))", CONTROL, (Slot.BRANCH,), controls.first,
         "Takes the first branch whose condition holds.", optional=1, repeats=True),
    Form("snif({if(C, A), ..., else(B)})", CONTROL, (Slot.BRANCH,), controls.snif,
         "Takes any one branch whose condition holds.", optional=1, repeats=True),
    Form("sniterate({if(C, A), ..., else(B)})", CONTROL, (Slot.BRANCH,), controls.sniterate,
         "Takes a branch again and again while some condition holds, and then does B.",
         optional=1, repeats=True),
    Form("if(C, A)", Kind.BRANCH, (CONDITION, ACT), help="A branch that is open while C holds."),
    Form("else(B)", Kind.BRANCH, (ACT,), help="The branch for when no other is open."),
    Form("withsome(?x, C, A, B)", CONTROL, (NAMES, CONDITION, ACT, Slot.FALLBACK),
         controls.withsome, "Does A for one solution of C, or the optional B if there is none.",
         optional=1, aliases=("withsome/3",)),
    Form("withall(?x, C, A, B)", CONTROL, (NAMES, CONDITION, ACT, Slot.FALLBACK),
         controls.withall, "Does A for each solution of C, or the optional B if there is none.",
         optional=1, aliases=("withall/3",)),
    Form("withleast(?x, C, key, A, B)", CONTROL, (NAMES, CONDITION, VALUE, ACT, Slot.FALLBACK),
         controls.withleast, "Like withsome, for a solution with the smallest key.", optional=1),
    Form("achieve(P)", CONTROL, (Slot.GOAL,), controls.achieve,
         "Unless P is believed, follows a GoalPlan for it, or else achieves each of its parts."),
    Form("pursue(G, best)", CONTROL, (PROBE, VALUE), _pursue,
         "Plans for the goal G, does the steps, and plans again if they go wrong. With the "
         "optional word best, each plan is a cheapest one.", optional=1, gives_way=True),
    Form("persist(A)", CONTROL, (ACT,), controls.persist,
         "Does A by each of its plans in turn, until one succeeds or the goal is believed.",
         gives_way=True),
    Form("try(A, B)", CONTROL, (ACT, ACT), controls.attempt, "Does A, and B if A fails."),
    Form("fail(reason, ...)", CONTROL, (VALUE,), controls.fail,
         "Fails, as does an act that has no plan.", optional=1, repeats=True),

    Form("unless(C)", Kind.CONDITION, (PROBE,), conditions.unless,
         "Holds when C has no solution."),
    Form("unknown(P)", Kind.CONDITION, (TOPIC,), conditions.unknown,
         "Holds when neither P nor ~P is believed."),
    Form("either(C, ...)", Kind.CONDITION, (CONDITION,), conditions.either,
         "Holds when one of the conditions does.", repeats=True),
    Form("count(vars, C, ?n)", Kind.CONDITION, (NAMES, PROBE, RESULT), aggregates.count,
         "Counts the values of the variables that satisfy C."),
    Form("sum(vars, C, key, ?total)", Kind.CONDITION, (NAMES, PROBE, TOPIC, RESULT),
         aggregates.total, "Adds up the key over the solutions of C."),
    Form("Chance(P, ?low, ?high)", Kind.CONDITION, (Slot.WEIGHED, RESULT, RESULT),
         conditions.chance, "The bounds on the probability of P, of each instance of it, or of "
         "`P given E`. Chance(P, ?p) needs them to be equal.", optional=1),
    Form("collect(?x, C, ?list)", Kind.CONDITION, (TOPIC, PROBE, RESULT), aggregates.collect,
         "The values of ?x that satisfy C, sorted and with no repeats.", gives_way=True,
         shape=aggregates.is_about_a_condition),
    Form("least(key, C, ?n)", Kind.CONDITION, (TOPIC, PROBE, RESULT), aggregates.least,
         "The smallest value of the key among the solutions of C.", gives_way=True,
         shape=aggregates.is_about_a_condition),
    Form("most(key, C, ?n)", Kind.CONDITION, (TOPIC, PROBE, RESULT), aggregates.most,
         "The largest value of the key among the solutions of C.", gives_way=True,
         shape=aggregates.is_about_a_condition),
    Form("certain(C)", Kind.CONDITION, (CONDITION,), presumptions.certain,
         "Holds when C does without any presumption.", gives_way=True),
    Form("Solution(pattern, ?list)", Kind.CONDITION, (PATTERN, RESULT), solutions.solution,
         "The list is a smallest set of instances that are true in some model.", gives_way=True),
    Form("Best(pattern, ?list, ?cost)", Kind.CONDITION, (PATTERN, RESULT, RESULT), solutions.best,
         "A solution from a model of the least cost, and that cost.", gives_way=True),
    Form("Plan(G, ?acts)", Kind.CONDITION, (PROBE, RESULT), planning.plan,
         "The list of acts is a plan for the goal G.", gives_way=True),
    Form("BestPlan(G, ?acts)", Kind.CONDITION, (PROBE, RESULT), planning.best_plan,
         "The list of acts is a cheapest plan for the goal G.", gives_way=True),

    binding.form("member(?x, L)", "?x is an item of the list L."),
    binding.form("length(L, ?n)", "The list L has ?n items."),
    binding.form("between(low, high, ?i)", "?i is a whole number from low to high, both included."),
    binding.form("sorted(L, ?s)", "?s has the items of L in order, repeats included."),
    binding.form("precedes(a, b)", "a sorts before b: numbers, then symbols, then the rest."),
    binding.form("joined(L, ?text)", "?text is the items of L, one straight after another."),
    binding.form("split(text, separator, ?parts)",
                 "?parts is the list of what lies between the separators."),

    Form("whendo(P, A)", Kind.POLICY, (CONDITION, ACT),
         help="Does A the first time that each instance of P comes to be believed."),
    Form("wheneverdo(P, A)", Kind.POLICY, (CONDITION, ACT),
         help="Does A each time that an instance of P comes to be believed."),
    Form("whendropped(P, A)", Kind.POLICY, (RESULT, ACT),
         help="Does A when a revision gives up an instance of P."),
    Form("ifdo(P, A)", Kind.POLICY, (RESULT, ACT),
         help="Does A when P is asked and is unknown, before the answer is given."),

    Form("ActPlan(A, Plan)", Kind.ABOUT_ACTS, (Slot.PLANNED, ACT), help="Plan is a way to do A."),
    Form("GoalPlan(P, Plan)", Kind.ABOUT_ACTS, (RESULT, ACT), help="Plan is a way to make P true."),
    Form("Precondition(A, P)", Kind.ABOUT_ACTS, (RESULT, Slot.GOAL),
         help="P is achieved before A is done."),
    Form("Effect(A, P, C)", Kind.ABOUT_ACTS, (RESULT, BELIEF, CONDITION), optional=1,
         help="P is believed after A is done, if the optional C holds on the percepts of A."),

    Form("IsLessEntrenched(p, q)", Kind.RANKING, (TOPIC, TOPIC),
         help="Under `set-order explicit`, p gives way before q."),
    Form("HasSource(p, s)", Kind.RANKING, (TOPIC, TOPIC), help="p came from the source s."),
    Form("IsBetterSource(s, t)", Kind.RANKING, (TOPIC, TOPIC),
         help="Under `set-order source`, what t says gives way to what s says."),
])
# fmt: on
ACTS = FORMS.only(MENTAL, CONTROL)
CONDITIONS = FORMS.only(Kind.CONDITION)
