package dev.weir.scaladsl.internal

import dev.weir.api.Pending
import dev.weir.api.internal.{CheckedFailure, Host, Immutable}
import scala.collection.mutable
import scala.concurrent.{ExecutionContext, ExecutionException, Future, Promise}
import scala.jdk.CollectionConverters.*
import scala.util.{Failure, Success, Try}

/** Runs the futures of one constructor, method body or producer, on the thread of its task.
  *
  * Callbacks run first in, first out, and never inside one another, so no chain of them deepens the stack. When there
  * are none the task waits in the engine, whose journal decides what is done first. Only the task that has the agent's
  * turn touches any of this.
  */
final class Loop private (val agent: Loop.AgentState, private val reader: Loop.Reader) extends ExecutionContext:
  private var work = Loop.Work()

  def execute(callback: Runnable): Unit =
    if Host.current() ne agent.host then
      throw IllegalStateException(
        "An agent waits for a Future that another thread completed, which a replay cannot repeat." +
          " Start that work inside Durable.run, and wait for it there with Await.result."
      )
    work.callbacks += callback
    if Loop.running.get() ne this then agent.news.wakeAll()

  def reportFailure(cause: Throwable): Unit =
    if Host.current() eq agent.host then agent.requireLoaded()
    ExecutionContext.defaultReporter(cause)

  /** Returns the future of an effect, a timer or a call. */
  def watch[A, B](pending: Pending[A])(convert: A => B): Future[B] =
    val promise = Promise[B]()
    work.waits(pending) = outcome => promise.complete(outcome.map(value => convert(value.asInstanceOf[A]))): Unit
    promise.future

  private def await[A](start: => Future[A]): A =
    // A call sees the consequences of all that its predecessors left behind and that is done by now.
    agent.leftovers.settleDone()
    while runOne(List(agent.leftovers, work)) do ()
    val future = start
    // So that another task which completes it wakes this one.
    future.onComplete(_ => ())(this)
    while runOne(List(work)) || !future.isCompleted && (runOne(borrowed) || waitForNews()) do ()
    future.value.get match
      case Success(value) => value
      // A future boxes errors, and the engine tells some of them from an agent's own failures.
      case Failure(boxed: ExecutionException) if boxed.getCause.isInstanceOf[Error] => throw boxed.getCause
      case Failure(cause)                                                           => throw cause

  /** The work of loops that cannot do it themselves: those that are reading this one's stream, and finished ones. */
  private def borrowed: List[Loop.Work] = reader.loop.fold(List(agent.leftovers))(loop => loop.work :: loop.borrowed)

  private def runOne(sources: List[Loop.Work]): Boolean =
    val source = sources.find(_.callbacks.nonEmpty)
    for work <- source do
      agent.requireLoaded()
      work.callbacks.dequeue().run()
    source.nonEmpty

  private def waitForNews(): true =
    val sources = work :: borrowed
    val pending = sources.flatMap(_.waits.keys)
    try
      if pending.isEmpty then agent.news.await(): Unit
      else
        val first = Host.agent().awaitFirst(pending.asJava, agent.news)
        if first >= 0 then sources.foreach(_.settle(pending(first)))
    catch
      // The wait was cancelled or timed out. Failing the futures lets their callbacks clean up, as a finally would.
      case cause: RuntimeException if work.waits.nonEmpty => work.failAll(cause)
    true

  private def handOver(): Unit =
    val unfinished = work
    work = agent.leftovers
    if unfinished.callbacks.nonEmpty || unfinished.waits.nonEmpty then
      agent.requireLoaded()
      work.callbacks ++= unfinished.callbacks
      work.waits ++= unfinished.waits
      agent.news.wakeAll()

object Loop:
  private val running = ThreadLocal[Loop | Null]()

  /** What the loops of one agent share. It is empty at every checkpoint, so a stream may hold it. */
  final class AgentState extends Immutable:
    private[Loop] val host = Host.current()
    private[Loop] val news = host.newSignal()
    private[Loop] val leftovers = Work()
    private val unheard = host.newSignal()

    /** Whether finished calls have left no callback or wait behind. */
    def isIdle: Boolean = leftovers.callbacks.isEmpty && leftovers.waits.isEmpty

    /** A future catches the error that unwinds an unloaded agent. Any call to the engine throws it again. */
    private[Loop] def requireLoaded(): Unit = unheard.wakeAll()

  /** Tells the producers of a chain of streams which loop is waiting for them. A rebuild sets that again. */
  final class Reader extends Immutable:
    private[Loop] var loop: Option[Loop] = None

    def blocking[A](read: => A): Future[A] =
      val earlier = loop
      // A second reader is refused by the stream, and must not take the place of the first.
      loop = earlier.orElse(Option(running.get()))
      try Loop.blocking(read)
      finally loop = earlier

  private final class Work:
    val callbacks = mutable.Queue[Runnable]()
    val waits = mutable.LinkedHashMap[Pending[?], Try[Any] => Unit]()

    def settle(pending: Pending[?]): Unit = waits.remove(pending).foreach(_(attempt(pending.await())))

    def settleDone(): Unit = waits.keys.toList.filter(_.isDone).foreach(settle)

    def failAll(cause: Throwable): Unit =
      val all = waits.values.toList
      waits.clear()
      all.foreach(_(Failure(cause)))

  /** A future calls `prepare` when it is given a callback, which ties the callback to the task that gave it. */
  object OfCaller extends ExecutionContext:
    override def prepare(): ExecutionContext = if Host.isInAgent then current else ExecutionContext.global

    def execute(callback: Runnable): Unit = prepare().execute(callback)

    def reportFailure(cause: Throwable): Unit = ExecutionContext.defaultReporter(cause)

  def current: Loop = Option(running.get()).getOrElse:
    throw IllegalStateException(
      "This works only in a Scala agent's constructor and methods, in AgentStream.produce and in mapAsync," +
        " not in a stream's map or filter, inside an effect or on another thread."
    )

  /** Runs the body and its futures until the one that it returns is complete, and returns or throws the result. */
  def run[A](agent: AgentState, reader: Reader = Reader())(body: => Future[A]): A =
    val loop = new Loop(agent, reader)
    val outer = running.get()
    running.set(loop)
    try loop.await(body)
    finally
      running.set(outer)
      loop.handOver()

  /** Makes a call that waits in the engine. Timers may have rung meanwhile, and a loop of such calls is never idle. */
  def blocking[A](call: => A): Future[A] =
    val outcome = attempt(call)
    Option(running.get()).foreach(_.work.settleDone())
    Future.fromTry(outcome)

  private def attempt[A](call: => A): Try[A] =
    try Success(call)
    catch
      case wrapper: CheckedFailure => Failure(wrapper.getCause)
      case cause: Exception        => Failure(cause)
