//! Runs one `test` line, and checks a file's defaults.

use std::ops::Deref;
use std::sync::Arc;

use super::{Case, Cases, Command, Failure, Instance, Options, Override, Remarks, Solver, Watch};
use crate::budget::{Budget, Limits};
use crate::check::tree::{Program, Test};
use crate::diagnostic::{Code, Diagnostic, Source, Span};
use crate::eval::{Constants, Evaluator, Fallible};
use crate::model::{Binding, Model};

/// Evaluates the constants and the start state, as far as the inputs' defaults allow.
pub fn check_defaults(program: &Arc<Program>, limits: &Limits) -> Result<(), Failure> {
    let (budget, mut binding) = (Budget::new(limits.clone()), Binding::new(program.clone()));
    let without_default = program.globals.iter().position(|global| global.default.is_none());
    let mut outcome = binding.advance(without_default, &budget, &mut |_, _| Ok(None));
    if without_default.is_none() {
        outcome = outcome.and_then(|()| Model::new(binding, &budget).map(drop));
    }
    outcome.map_err(|fault| Failure::of(fault, program, &budget))
}

/// The instances that a test checks: those of its pack, which the caller has read, or else the one of the defaults.
fn cases_of(program: &Arc<Program>, test: &Test, pack: Option<Arc<Source>>, budget: &Budget) -> Result<Cases, Failure> {
    if let (Some((name, span)), None) = (&test.pack, &pack) {
        let error = Diagnostic::new(Code::Io, format!("there is no file {name:?} beside this puzzle"));
        return Err(Failure::Error(
            error.label(*span, "the test's input").help("check the name").within(&program.source),
        ));
    }
    let none = Constants::new(program);
    let settings = test.settings.iter().map(|(param, value)| {
        Ok(Override::of_value(*param, Evaluator::new(program, &none, budget).evaluate(value)?, value.span))
    });
    let settings = settings.collect::<Fallible<_>>().map_err(|fault| Failure::of(fault, program, budget))?;
    Ok(Cases::new(program.clone(), settings, pack, budget.limits().clone()))
}

type Tested = (Result<(), Failure>, Remarks);

pub fn run_test(program: &Arc<Program>, test: &Test, options: &Options, budget: &Budget) -> Tested {
    each_case(program, test, cases_of(program, test, None, budget), options, || budget)
}

/// Runs a test on the file that it names. Each instance has the limits to itself.
pub fn run_test_on(program: &Arc<Program>, test: &Test, pack: Arc<Source>, options: &Options, watch: &Watch) -> Tested {
    let budget = || watch.budget(&options.limits);
    let cases = cases_of(program, test, Some(pack), &budget());
    each_case(program, test, cases, options, budget)
}

/// Stops at the first instance that fails.
fn each_case<B: Deref<Target = Budget>>(
    program: &Program,
    test: &Test,
    cases: Result<Cases, Failure>,
    options: &Options,
    budget: impl Fn() -> B,
) -> Tested {
    let mut remarks = Remarks::default();
    let name = test.name.as_ref().map_or("this test".into(), |name| format!("the test \"{name}\""));
    let mut check = |case: Case| {
        let budget = budget();
        let outcome =
            case.model(&budget).and_then(|model| expectation(&model, test, options, &budget, &name, &mut remarks));
        outcome.map_err(
            |failure| if let Failure::Error(error) = failure { Failure::Error(case.locate(error)) } else { failure },
        )
    };
    let is_in_test = |span: Span| span.file == test.span.file && (test.span.start..test.span.end).contains(&span.start);
    let outcome = match cases.and_then(|mut cases| cases.try_for_each(|case| check(case?))) {
        Err(Failure::Error(error)) if !error.span().is_some_and(is_in_test) => {
            Err(Failure::Error(error.label(test.span, format!("while running {name}")).within(&program.source)))
        }
        outcome => outcome,
    };
    (outcome, remarks)
}

fn expectation(
    model: &Model,
    test: &Test,
    options: &Options,
    budget: &Budget,
    name: &str,
    remarks: &mut Remarks,
) -> Result<(), Failure> {
    let command = Command::Evaluate(std::slice::from_ref(&test.expect));
    let mut solver = Solver::new(Instance { model, budget }, command, options)?;
    let mut evaluator = model.evaluator(budget);
    let verdict = solver.with_results(&test.expect, None, &mut evaluator);
    let Remarks { stats, warnings, repeated_choice } = solver.remarks();
    remarks.stats = stats;
    remarks.warnings.extend(warnings);
    remarks.repeated_choice = remarks.repeated_choice.take().or(repeated_choice);
    if verdict?.is_true() {
        return Ok(());
    }
    let mut error = Diagnostic::new(Code::TestFailed, format!("{name} failed"));
    error.labels = evaluator.explain(&test.expect, false);
    Err(solver.failure(error.help("mend the puzzle, or what the test expects").into()))
}
