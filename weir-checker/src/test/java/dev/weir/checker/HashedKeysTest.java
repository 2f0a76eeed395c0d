package dev.weir.checker;

import static dev.weir.checker.Sources.assertMarkedLines;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HashedKeysTest {
    private static final String TYPES = """
            @AgentDefinition interface Api { void go(List<Parcel> parcels, List<Carrier> carriers, AgentStream<Carrier> input); }
            enum Carrier { POST, RAIL }
            record Parcel(String name, Carrier carrier, List<Carrier> fallbacks, DayOfWeek day) {}
            record Route(Optional<Carrier> first) {}
            class Agent implements Api {
                final Map<Carrier, String> tickets = new TreeMap<>();
                public void go(List<Parcel> parcels, List<Carrier> carriers, AgentStream<Carrier> input) {
            """;

    @TempDir
    Path folder;

    @Test
    void collectors() throws Exception {
        assertMarkedLines(folder, TYPES + """
                for (var group : parcels.stream().collect(Collectors.groupingBy(Parcel::carrier)).entrySet()) {} //! Collectors.groupingBy (App.java:8), whose keys of type Carrier
                parcels.stream().collect(Collectors.groupingBy(it -> it.day(), Collectors.counting())).toString(); //! LinkedHashMap::new
                parcels.stream().collect(Collectors.groupingBy(it -> List.of(it.name(), it.carrier()))).toString(); //! Carrier
                parcels.stream().collect(Collectors.groupingBy(Parcel::carrier, HashMap::new, Collectors.toList())).toString(); //! Carrier
                parcels.stream().collect(Collectors.toMap(it -> new Route(Optional.empty()), Parcel::name)).values().iterator(); //! Route
                carriers.stream().collect(Collectors.toConcurrentMap(Function.identity(), Carrier::name)).toString(); //! Carrier
                parcels.stream().collect(Collectors.toSet()).iterator(); //! Parcel
                parcels.stream().map(Parcel::carrier).filter(it -> true).collect(Collectors.toSet()).iterator(); //! toSet
                parcels.stream().flatMap(it -> it.fallbacks().stream()).collect(Collectors.toSet()).iterator(); //! Carrier
                parcels.stream().collect(Collectors.mapping(Parcel::carrier, Collectors.toSet())).iterator(); //! Carrier
                Arrays.stream(Carrier.values()).collect(Collectors.toCollection(HashSet::new)).iterator(); //! Carrier
                }}
                """);
    }

    @Test
    void copies() throws Exception {
        assertMarkedLines(folder, TYPES + """
                new HashSet<>(carriers).iterator(); //! a HashSet whose keys of type Carrier
                new HashSet<>(input.toList()).iterator(); //! EnumSet
                new HashSet<>(List.of(Carrier.POST, Carrier.RAIL)).iterator(); //! Carrier
                new HashSet<>(Arrays.asList(DayOfWeek.values())).iterator(); //! DayOfWeek
                new HashSet<>(EnumSet.allOf(Carrier.class)).iterator(); //! identity hash codes
                new HashSet<>(parcels.get(0).fallbacks()).iterator(); //! Carrier
                new HashSet<>(tickets.keySet()).iterator(); //! Carrier
                new HashMap<>(tickets).toString(); //! Carrier
                Set.copyOf(carriers).iterator(); //! Set.copyOf
                Map.copyOf(tickets).toString(); //! Map.copyOf
                List<Carrier> chosen = new ArrayList<>();
                chosen.add(Carrier.POST);
                Set<Carrier> all = HashSet.newHashSet(2);
                all.addAll(chosen);
                all.iterator(); //! Carrier
                Set<DayOfWeek> days = new HashSet<>();
                days.add(LocalDate.EPOCH.getDayOfWeek());
                days.iterator(); //! DayOfWeek
                }}
                """);
    }

    @Test
    void tablesWithAnOrderOrWhoseOrderDoesNotShow() throws Exception {
        assertMarkedLines(folder, TYPES + """
                var groups = parcels.stream().collect(Collectors.groupingBy(Parcel::carrier));
                for (Carrier carrier : Carrier.values()) groups.get(carrier).iterator();
                new TreeMap<>(groups).toString();
                groups.keySet().stream().sorted().toList();
                parcels.stream().collect(Collectors.groupingBy(Parcel::name)).toString();
                parcels.stream().collect(Collectors.toMap(it -> it.carrier().name(), Parcel::carrier)).toString();
                parcels.stream().collect(Collectors.groupingBy(Parcel::carrier, LinkedHashMap::new, Collectors.toList())).toString();
                parcels.stream().collect(Collectors.toMap(Parcel::carrier, it -> 1, Integer::sum, () -> new EnumMap<>(Carrier.class))).toString();
                carriers.stream().map(Carrier::name).collect(Collectors.toSet()).iterator();
                carriers.stream().collect(Collectors.mapping(Carrier::name, Collectors.toSet())).iterator();
                carriers.stream().collect(Collectors.toCollection(TreeSet::new)).iterator();
                new HashSet<>(carriers).contains(Carrier.POST);
                new HashSet<>(tickets.values()).iterator();
                new LinkedHashSet<>(carriers).iterator();
                }}
                """);
    }
}
