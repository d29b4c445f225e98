"""Members that an annotation, a macro or the compiler adds, and methods defined in blocks."""

from codemap import check_calls, symbols

ROOM = "package inn;\npublic class Room { public void air() {} public int getId() { return 1; } }\n"


def test_lombok_accessors_lead_to_their_fields(repo):
    check_calls(
        repo,
        {
            "Room.java": ROOM,
            "Booking.java": """
                package inn;
                @lombok.Data @Builder
                public class Booking {
                    private Room room;
                    private long id;
                    private boolean paid, isLate;
                    private final int nights;
                    @Getter(AccessLevel.NONE) private int secret;
                    @With @Accessors(fluent = true) private Room spare;
                    private static int count;
                    private int price;
                    public int getPrice() { return 0; }
                }
                """,
            "Plain.java": "package inn;\nclass Plain { @Getter Room room; Room other; }\n",
            "Desk.java": """
                package inn;
                class Desk {
                    void prepare(Booking booking, Plain plain) {
                        booking.getRoom().air(); // -> Booking.room, Room.air
                        booking.getRoom().getId(); // -> Booking.room, Room.getId
                        booking.setRoom(null); // -> Booking.room
                        booking.isPaid(); // -> Booking.paid
                        booking.setLate(booking.isLate()); // -> Booking.isLate
                        booking.withSpare(null).spare().air(); // -> Booking.spare, Room.air
                        booking.getPrice(); // -> Booking.getPrice
                        booking.setNights(1); // -> nothing
                        booking.getSecret(); // -> nothing
                        booking.getCount(); // -> nothing
                        Booking.builder().nights(2).build().isPaid(); // -> Booking.nights, Booking.paid
                        plain.getRoom(); // -> Plain.room
                        plain.getOther(); // -> nothing
                    }
                }
                """,  # noqa: E501
        },
    )
    assert "Desk.java" in {hit.path for hit in repo.memory.impact("Booking.paid").files}


def test_a_record_has_an_accessor_for_each_component(repo):
    check_calls(
        repo,
        {
            "Room.java": ROOM,
            "Stay.java": """
                package inn;
                record Stay(Room room) {
                    void open(Stay other) {
                        room.air(); // -> Room.air
                        other.room().air(); // -> Stay.room, Room.air
                    }
                }
                """,
            "Stay.cs": """
                class Cabin { public void Air() {} }
                record Trip(Cabin Cabin);
                partial class View {
                    [ObservableProperty] private Cabin _chosen;
                    void Open(Trip trip) {
                        trip.Cabin.Air(); // -> Cabin.Air
                        Chosen.Air(); // -> Cabin.Air
                    }
                }
                """,
        },
    )
    assert symbols("a.cs", "record Trip(int Days);") == {"Trip": "class", "Trip.Days": "field"}


def test_java_sees_kotlin_as_it_is_compiled(repo):
    check_calls(
        repo,
        {
            "Room.java": ROOM,
            "Stays.kt": """
                package inn
                class Stay(val room: Room, var isPaid: Boolean) {
                    var nights = 1
                    private val secret = 2
                    companion object {
                        fun make() = 1
                    }
                }
                object Desk {
                    fun ring() {}
                }
                fun cheapest() {}
                """,
            "Use.java": """
                package app;
                import inn.*;
                import inn.StaysKt;
                class Use {
                    void all(Stay stay) {
                        stay.getRoom().air(); // -> Stay.room, Room.air
                        stay.setPaid(stay.isPaid()); // -> Stay.isPaid
                        stay.setNights(2); // -> Stay.nights
                        stay.getSecret(); // -> nothing
                        Stay.Companion.make(); // -> Stay.make
                        Desk.INSTANCE.ring(); // -> Desk.ring
                        StaysKt.cheapest(); // -> cheapest
                    }
                }
                """,
        },
    )


def test_rust_derives_getters_and_setters(repo):
    check_calls(
        repo,
        {
            "src/lib.rs": """
                struct Room;
                impl Room { fn air(&self) {} }
                #[derive(Getters, Setters)]
                struct Stay { room: Room }
                fn open(stay: Stay) {
                    stay.room().air(); // -> Stay.room, Room.air
                    stay.set_room(Room); // -> Stay.room
                }
                """
        },
    )


def test_ruby_makes_classes_by_calls(repo):
    check_calls(
        repo,
        {
            "types.rb": """
                class Base
                  def check; end
                end
                Crate = Struct.new(:width, :depth, keyword_init: true) do
                  def footprint
                    width * depth # -> Crate.width, Crate.depth
                  end
                end
                Point = Data.define(:x) { def norm; end }
                Special = Class.new(Base) do
                  def extra; end
                end
                Loud = Module.new do
                  def shout; end
                end
                Frozen ||= Struct.new(:ice) do
                  def melt; end
                end.freeze
                Base.send(:define_method, :late) { }
                class Pair < Struct.new(:left)
                  include Loud
                end
                """,
            "use.rb": """
                Crate.new(1, 2).footprint # -> Crate, Crate.footprint
                Crate.new.width = 3 # -> Crate, Crate.width
                Point.new(1).norm # -> Point, Point.norm
                special = Special.new
                special.check # -> Base.check
                special.extra # -> Special.extra
                special.late # -> Base.late
                Frozen.new.melt # -> Frozen, Frozen.melt
                pair = Pair.new
                pair.left # -> Pair.left
                pair.shout # -> Loud.shout
                unnamed = Class.new(Base) do
                  def only_here; end
                end
                unnamed.new.only_here # -> only_here
                unnamed.new.check # -> Base.check
                """,
        },
    )


def test_ruby_adds_methods_in_blocks(repo):
    check_calls(
        repo,
        {
            "payable.rb": """
                module Payable
                  included do
                    def pay; end
                    scope :unpaid, -> { all }
                  end
                  class_methods do
                    def total; end
                  end
                  module ClassMethods
                    def oldest; end
                  end
                  def self.included(base)
                    base.class_eval do
                      def refund; end
                    end
                  end
                end
                """,
            "cart.rb": """
                class Cart
                  include Payable
                  define_method(:clear) { |all| pay } # -> Payable.pay
                  define_method "fill" do
                  end
                  alias_method :empty, :clear
                end
                """,
            "patch.rb": "Cart.class_eval do\n  def weigh; end\nend\n",
            "use.rb": """
                cart = Cart.new
                cart.pay # -> Payable.pay
                Cart.total # -> Payable.total
                Cart.unpaid # -> Payable.unpaid
                Cart.oldest # -> Payable.ClassMethods.oldest
                cart.refund # -> Payable.included.refund
                cart.clear # -> Cart.clear
                cart.fill # -> Cart.fill
                cart.empty # -> Cart.clear
                cart.weigh # -> Cart.weigh
                """,
        },
    )


def test_ruby_attributes_and_delegations(repo):
    check_calls(
        repo,
        {
            "a.rb": """
                class Owner
                  def name; end
                  def greet; end
                end
                class Cart
                  attr_reader :owner
                  attr_accessor :size
                  alias count= size=
                  belongs_to :shop
                  delegate :name, to: :owner, prefix: true # -> Owner.name
                  def_delegators :@owner, :greet # -> Owner.greet
                  def initialize
                    @owner = Owner.new
                    owner.greet # -> Cart.owner, Owner.greet
                  end
                end
                cart = Cart.new
                cart.owner.name # -> Cart.owner, Owner.name
                cart.size = 2 # -> Cart.size
                cart.count = 2 # -> Cart.size
                cart.shop # -> Cart.shop
                cart.owner_name # -> Cart.owner_name
                cart.greet # -> Cart.greet
                """
        },
    )


def test_a_generated_setter_writes_its_field_and_a_getter_reads_it(repo):
    repo.write(
        {
            "Stay.java": "@Data class Stay { private int nights; }\n",
            "Desk.java": """
                class Desk {
                    int extend(Stay stay) {
                        stay.setNights(1);
                        return stay.getNights();
                    }
                }
                """,
        }
    )
    uses = repo.memory.uses("Stay.nights").uses
    assert [(use.line, use.access) for use in uses] == [(3, "write"), (4, "read")]
